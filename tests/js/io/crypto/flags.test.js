const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

const run = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });

test('MD4 needs --openssl-legacy-provider', () => {
  const script = ['-p', 'require("crypto").hash("md4", "a")'];
  assert.match(run(...script).stderr, /not supported/);
  assert.equal(run('--openssl-legacy-provider', ...script).stdout, 'bde52cb31de33e46245e05fbdbd6fb24\n');
});

test('a configuration that cannot be read is named', () => {
  assert.match(run('--openssl-config=missing.cnf', '-e', '0').stderr, /configuration missing\.cnf.*No such file/);
});
