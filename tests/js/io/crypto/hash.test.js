const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');

const SHA256_ABC = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';
const hex = (bytes) => Buffer.from(bytes).toString('hex');

test('a hash is the same through every interface', async () => {
  assert.equal(crypto.hash('sha256', 'abc'), SHA256_ABC);
  assert.equal(crypto.createHash('RSA-SHA256').update('a').update('6263', 'hex').digest('hex'), SHA256_ABC);
  assert.equal(hex(await buffer(crypto.createHash('sha256').end('abc'))), SHA256_ABC);
  assert.equal(hex(await crypto.subtle.digest('sha-256', Buffer.from('abc'))), SHA256_ABC);
});

test('text is hashed as its UTF-8', () => {
  for (const text of ['', 'é', '€𝄞', '\ud800'])
    assert.equal(crypto.hash('md5', text), crypto.hash('md5', Buffer.from(text)));
});

test('hashes that overlap, are copied or are abandoned do not share state', () => {
  crypto.createHash('sha256').update('abandoned');
  const first = crypto.createHash('sha256').update('a');
  const copy = first.copy();
  assert.equal(crypto.hash('sha256', 'abc'), SHA256_ABC);
  assert.equal(first.update('bc').digest('hex'), SHA256_ABC);
  const next = crypto.createHash('sha256');
  assert.throws(() => first.update('x'), { code: 'ERR_CRYPTO_HASH_FINALIZED' });
  assert.equal(copy.update('bc').digest('hex'), SHA256_ABC);
  assert.equal(next.update('abc').digest('hex'), SHA256_ABC);
});

test('an HMAC with an empty key does not inherit the key before it', () => {
  const rfc4231 = crypto.createHmac('sha256', 'Jefe').update('what do ya want for nothing?').digest('hex');
  assert.equal(rfc4231, '5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843');
  assert.equal(
    crypto.createHmac('sha256', '').digest('hex'),
    'b613679a0814d9ec772f95d778c35fc5ff1697c493715653c6c712144292c5ad',
  );
});

test('createMac() gives the CMAC of RFC 4493, and refuses options that do not apply', () => {
  const key = Buffer.from('2b7e151628aed2a6abf7158809cf4f3c', 'hex');
  assert.equal(
    crypto.createMac('cmac', key, { cipher: 'aes-128-cbc' }).final('hex'),
    'bb1d6929e95937287fa37d129b756746',
  );
  assert.throws(() => crypto.createMac('kmac128', key, { digest: 'sha1' }), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('unknown algorithms are refused', () => {
  assert.throws(() => crypto.createHash('sha257'), /not supported/);
  assert.throws(() => crypto.pbkdf2('a', 'b', 1, 1, 'sha257', assert.fail), { code: 'ERR_CRYPTO_INVALID_DIGEST' });
});

test('key derivation matches RFC 6070, RFC 5869 and RFC 7914', async () => {
  assert.equal(hex(crypto.pbkdf2Sync('password', 'salt', 2, 20, 'sha1')), 'ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957');
  assert.equal(hex(crypto.hkdfSync('sha256', Buffer.alloc(22, 11), '', '', 16)), '8da4e775a563c18f715f802a063c5a31');
  assert.equal(hex(await promisify(crypto.scrypt)('', '', 16, { N: 16, r: 1 })), '77d6576238657b203b19ca42c18a0497');
  assert.throws(() => crypto.scryptSync('', '', 16, { N: 2 ** 20 }), { code: 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS' });
});

test('an input can be wiped as soon as an asynchronous call returns', async () => {
  const password = Buffer.from('password');
  const key = promisify(crypto.pbkdf2)(password, 'salt', 2, 20, 'sha1');
  password.fill(0);
  assert.equal(hex(await key), 'ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957');
});

test('random values never repeat across batches, and own their memory', () => {
  const draws = Array.from({ length: 2000 }, (_, i) => crypto.randomBytes(12 + (i % 70)));
  assert.equal(new Set(draws.map((bytes) => hex(bytes.subarray(-12)))).size, draws.length);
  assert.ok(draws.every((bytes) => bytes.buffer.byteLength === bytes.length));
  assert.match(crypto.randomUUID(), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.deepEqual(new Set(Array.from({ length: 500 }, () => crypto.randomInt(-1, 2))), new Set([-1, 0, 1]));
});

test('randomFill() touches only the elements asked for', async () => {
  for (const fill of [crypto.randomFillSync, promisify(crypto.randomFill)]) {
    const numbers = await fill(new BigUint64Array(4), 1, 2);
    assert.deepEqual([...numbers].map(Boolean), [false, true, true, false]);
  }
});

test('primes are found and recognised', () => {
  const prime = crypto.generatePrimeSync(64, { bigint: true, add: 12n, rem: 11n });
  assert.equal(prime % 12n, 11n);
  assert.equal(crypto.checkPrimeSync(prime), true);
  assert.equal(crypto.checkPrimeSync(561n), false);
});
