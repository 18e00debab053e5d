// Each program in tests/cases pins behaviour that people depend on. NAME.out is what Node 26 prints.

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const folder = path.join(__dirname, '../../cases');

const hasNamespaces = spawnSync('unshare', ['-rn', 'ip', 'link', 'set', 'lo', 'up']).status === 0;

for (const file of fs.readdirSync(folder).filter((name) => /\.[cm]?[jt]s$/.test(name))) {
  const { name } = path.parse(file);
  const needsNamespace = fs.readFileSync(path.join(folder, file), 'utf8').includes("'unshare'");
  test(name, { skip: needsNamespace && !hasNamespaces && 'needs user namespaces and ip' }, () => {
    const output = execFileSync(process.execPath, [file], {
      cwd: folder,
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 60_000,
    });
    assert.equal(output, fs.readFileSync(path.join(folder, `${name}.out`), 'utf8'));
  });
}
