// No argument may crash or hang the process. For a longer search, set ROBUSTNESS_ROUNDS and ROBUSTNESS_SEED.

const assert = require('node:assert');
const { test } = require('node:test');
const { issue } = require('../support/certificates.js');
const { makeFolder } = require('../support/folder.js');
const { BY_HAND, canFence, FENCED, runGroup } = require('./run.js');

const { ROBUSTNESS_ROUNDS, ROBUSTNESS_SEED: seed = 1 } = process.env;
const { key: KEY, cert: CERT } = issue({ altNames: ['127.0.0.1'], issuer: null });

for (const [groups, rounds, skip] of [
  [BY_HAND, ROBUSTNESS_ROUNDS ?? 40, false],
  [FENCED, ROBUSTNESS_ROUNDS ?? 8, !canFence() && 'needs user namespaces'],
]) {
  for (const group of groups) {
    test(`${group}: every call throws or returns`, { skip }, (t) => {
      const options = { rounds, seed, env: { KEY, CERT }, timeout: 120_000 + rounds * 3000 };
      const { signal, status, last, stderr } = runGroup(makeFolder(t), group, options);
      assert.match(last, /^done: [1-9]\d* targets/, `${signal ?? status} in target ${last}\n${stderr.slice(-4000)}`);
      t.diagnostic(last);
    });
  }
}
