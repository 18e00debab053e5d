// Each program in tests/cases/loops runs a supervisor as an operator would. NAME.out is what it must print.

const assert = require('node:assert/strict');
const { execFile, execSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { promisify } = require('node:util');

const folder = path.join(__dirname, '../../../cases/loops');

const SKIPS = {
  'loops-auto-cgroup': spawnSync('unshare', ['-rm', 'true']).status !== 0 && 'needs user namespaces',
  'crash-many-idle':
    Number(execSync('ulimit -Hn')) < Math.min(fs.readFileSync('/proc/sys/net/core/wmem_max', 'utf8'), 8 << 20) / 320 &&
    'needs more descriptors',
};

describe('cases', { concurrency: true }, () => {
  for (const file of fs.readdirSync(folder).filter((name) => name.endsWith('.cjs'))) {
    const { name } = path.parse(file);
    test(name, { skip: SKIPS[name] }, async () => {
      const { stdout } = await promisify(execFile)(process.execPath, [file], { cwd: folder, timeout: 120_000 });
      assert.equal(stdout, fs.readFileSync(path.join(folder, `${name}.out`), 'utf8'));
    });
  }
});
