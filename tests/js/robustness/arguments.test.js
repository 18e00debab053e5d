// No argument may crash or hang the process. For a longer search, set ROBUSTNESS_ROUNDS and ROBUSTNESS_SEED.

const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../support/folder.js');
const groups = require('./targets.js');

const { ROBUSTNESS_ROUNDS: rounds = '40', ROBUSTNESS_SEED: seed = '1' } = process.env;
// So that a huge size fails, and does not fill the machine's memory or disk.
const WITH_LIMITS = 'ulimit -c 0 && ulimit -d 1500000 && ulimit -f 20000 && exec "$@"';

for (const group of Object.keys(groups)) {
  test(`${group}: every call throws or returns`, (t) => {
    const at = makeFolder(t);
    const command = [process.execPath, '--no-warnings', require.resolve('./caller.js'), group, rounds, seed];
    const child = spawnSync('sh', ['-c', WITH_LIMITS, 'sh', ...command], {
      cwd: at(),
      encoding: 'utf8',
      timeout: rounds * 1500,
      killSignal: 'SIGKILL',
    });
    const last = fs.readFileSync(at('journal'), 'utf8').trim();
    assert.strictEqual(child.status, 0, `${child.signal ?? 'failed'} in target ${last}\n${child.stderr}`);
    assert.match(child.stdout, /^[1-9]\d+ calls$/m, `the loop ended while waiting for target ${last}`);
  });
}
