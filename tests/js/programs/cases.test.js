// Each program in tests/cases pins behaviour that people depend on. NAME.out is what Node 26 prints.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const folder = path.join(__dirname, '../../cases');

for (const file of fs.readdirSync(folder).filter((name) => !name.endsWith('.out'))) {
  const { name } = path.parse(file);
  test(name, () => {
    const output = execFileSync(process.execPath, [file], {
      cwd: folder,
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 60_000,
    });
    assert.equal(output, fs.readFileSync(path.join(folder, `${name}.out`), 'utf8'));
  });
}
