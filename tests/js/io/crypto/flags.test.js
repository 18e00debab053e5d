const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const { test } = require('node:test');

const run = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });

test('MD4 needs --openssl-legacy-provider', () => {
  const script = ['-p', 'require("crypto").hash("md4", "a")'];
  assert.match(run(...script).stderr, /ERR_OSSL_EVP_UNSUPPORTED/);
  assert.equal(run('--openssl-legacy-provider', ...script).stdout, 'bde52cb31de33e46245e05fbdbd6fb24\n');
});

test('a legacy algorithm is unsupported, which is not the same as unknown', () => {
  const unsupported = { code: 'ERR_OSSL_EVP_UNSUPPORTED', message: /^error:0308010C:.*:unsupported$/ };
  assert.throws(() => crypto.createHash('md4'), unsupported);
  assert.throws(() => crypto.createHmac('md4', 'key'), unsupported);
  assert.throws(() => crypto.createCipheriv('rc4', 'key', null), unsupported);
  for (const name of ['none', 'md5\0', 'rc4\0']) {
    assert.throws(() => crypto.createHash(name), { message: 'Digest method not supported' });
    assert.throws(() => crypto.createCipheriv(name, 'key', null), { code: 'ERR_CRYPTO_UNKNOWN_CIPHER' });
  }
});

test('a configuration that cannot be read is named', () => {
  assert.match(run('--openssl-config=missing.cnf', '-e', '0').stderr, /configuration missing\.cnf.*No such file/);
});
