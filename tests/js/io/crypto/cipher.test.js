const assert = require('node:assert/strict');
const { createCipheriv, createDecipheriv, getCipherInfo, getCiphers } = require('node:crypto');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');

const AUTHENTICATED = ['aes-256-gcm', 'aes-256-ccm', 'aes-256-ocb', 'chacha20-poly1305', 'aes-256-gcm-siv'];
const [KEY, IV] = [Buffer.alloc(32, 1), Buffer.alloc(12, 2)];
const run = (cipher, data) => Buffer.concat([cipher.update(data), cipher.final()]);

test('AES-GCM gives the second test vector of its specification', () => {
  const cipher = createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12));
  assert.equal(run(cipher, Buffer.alloc(16)).toString('hex'), '0388dace60b6a392f328c2b971b2fe78');
  assert.equal(cipher.getAuthTag().toString('hex'), 'ab6e47d42cec13bdf53a67b21257bddf');
});

for (const name of AUTHENTICATED) {
  test(`${name} accepts only the right tag and associated data`, () => {
    for (const size of [0, 5, 5000]) {
      const start = (create, extra) =>
        create(name, KEY, IV, { authTagLength: 16 }).setAAD(extra, { plaintextLength: size });
      const plaintext = Buffer.alloc(size, 3);
      const cipher = start(createCipheriv, 'header');
      const ciphertext = run(cipher, plaintext);
      const open = (extra, tag) => run(start(createDecipheriv, extra).setAuthTag(tag), ciphertext);
      assert.deepEqual(open('header', cipher.getAuthTag()), plaintext);
      assert.throws(() => open('Header', cipher.getAuthTag()), /unable to authenticate|unsupported state/);
      assert.throws(() => open('header', Buffer.alloc(16)), /unable to authenticate|unsupported state/);
      assert.throws(() => open('header', cipher.getAuthTag().subarray(0, 4)), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
      assert.throws(
        () => run(start(createDecipheriv, 'header'), ciphertext),
        /unable to authenticate|unsupported state/,
      );
    }
  });
}

test('every cipher that is listed can undo itself, in memory of its own', () => {
  for (const name of getCiphers()) {
    const { keyLength, ivLength = 0, mode } = getCipherInfo(name);
    const isAuthenticated = /gcm|ccm|ocb|siv|poly/.test(name);
    const args = [
      name,
      Buffer.from(Array.from({ length: keyLength }, (_, i) => i * 2)),
      Buffer.alloc(ivLength),
      { authTagLength: 16 },
    ];
    for (const plaintext of [Buffer.alloc(32, 7), Buffer.alloc(mode === 'wrap' ? 64 : 8192, 7)]) {
      const cipher = createCipheriv(...args);
      const first = cipher.update(plaintext);
      assert.equal(first.buffer.byteLength, first.length, name);
      const ciphertext = Buffer.concat([first, cipher.final()]);
      const decipher = createDecipheriv(...args);
      if (isAuthenticated) decipher.setAuthTag(cipher.getAuthTag());
      assert.deepEqual(run(decipher, ciphertext), plaintext, name);
    }
  }
});

test('text survives being split between blocks, and streams agree', async () => {
  const args = ['aes-256-cbc', KEY, Buffer.alloc(16)];
  const text = '€'.repeat(2000);
  const cipher = createCipheriv(...args);
  const base64 =
    cipher.update('€', 'utf8', 'base64') + cipher.update(text.slice(1), 'utf8', 'base64') + cipher.final('base64');
  assert.equal((await buffer(createCipheriv(...args).end(text))).toString('base64'), base64);
  const decipher = createDecipheriv(...args);
  assert.equal(decipher.update(base64, 'base64', 'utf8') + decipher.final('utf8'), text);
});

test("errors name their cause, and OpenSSL's leave nothing behind", () => {
  assert.throws(() => createCipheriv('aes-256-cbc', KEY, IV), { code: 'ERR_CRYPTO_INVALID_IV' });
  assert.throws(() => createCipheriv('aes-128-gcm', KEY, IV), { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  assert.throws(() => createCipheriv('rot13', KEY, IV), { code: 'ERR_CRYPTO_UNKNOWN_CIPHER' });
  assert.throws(
    () => run(createDecipheriv('aes-256-ecb', KEY, null), Buffer.alloc(16)),
    (error) => error.code === 'ERR_OSSL_BAD_DECRYPT' && error.reason === 'bad decrypt' && !error.opensslErrorStack,
  );
});
