const assert = require('node:assert/strict');
const { createCipheriv, KeyObject, verify } = require('node:crypto');
const { test } = require('node:test');

const { subtle } = crypto;
const DATA = Buffer.from('abc');
const hex = (bytes) => Buffer.from(bytes).toString('hex');

test('cSHAKE gives the first sample of NIST SP 800-185', async () => {
  const algorithm = { name: 'cSHAKE128', outputLength: 128, customization: Buffer.from('Email Signature') };
  assert.equal(hex(await subtle.digest(algorithm, Uint8Array.of(0, 1, 2, 3))), 'c1c36925b6409a04f1b504fcbca9d82b');
});

test('signatures are those of node:crypto', async () => {
  const { publicKey, privateKey } = await subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, false, [
    'sign',
    'verify',
  ]);
  const algorithm = { name: 'ECDSA', hash: 'SHA-256' };
  const signature = Buffer.from(await subtle.sign(algorithm, privateKey, DATA));
  assert.equal(verify('sha256', DATA, { key: KeyObject.from(publicKey), dsaEncoding: 'ieee-p1363' }, signature), true);
  assert.equal(await subtle.verify(algorithm, publicKey, Buffer.alloc(64), DATA), false);
  await assert.rejects(subtle.sign(algorithm, publicKey, DATA), { name: 'InvalidAccessError' });
});

test("changing a key's properties grants nothing", async () => {
  const key = await subtle.importKey('raw', DATA, { name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  key.usages.push('sign');
  Object.defineProperty(key, 'extractable', { value: true });
  await assert.rejects(subtle.sign('HMAC', key, DATA), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.exportKey('raw', key), /not extractable/);
});

test("AES-CTR's counter wraps without carrying into the nonce", async () => {
  const secret = Buffer.alloc(16, 1);
  const key = await subtle.importKey('raw', secret, 'AES-CTR', false, ['encrypt']);
  const block = (last) => Buffer.from([...Array(15).fill(9), last]);
  const expected = createCipheriv('aes-128-ecb', secret, null).update(Buffer.concat([block(255), block(0)]));
  assert.equal(
    hex(await subtle.encrypt({ name: 'AES-CTR', counter: block(255), length: 8 }, key, Buffer.alloc(32))),
    hex(expected),
  );
  await assert.rejects(subtle.encrypt({ name: 'AES-CTR', counter: block(0), length: 1 }, key, Buffer.alloc(48)), {
    name: 'OperationError',
  });
});

test('a key is wrapped with one that both sides derive', async () => {
  const [a, b] = await Promise.all([1, 2].map(() => subtle.generateKey('X25519', false, ['deriveKey'])));
  const derive = (own, peer) =>
    subtle.deriveKey(
      { name: 'X25519', public: peer.publicKey },
      own.privateKey,
      { name: 'AES-GCM', length: 256 },
      false,
      ['wrapKey', 'unwrapKey'],
    );
  const key = await subtle.generateKey({ name: 'AES-CBC', length: 128 }, true, ['encrypt']);
  const algorithm = { name: 'AES-GCM', iv: Buffer.alloc(12) };
  const wrapped = Buffer.from(await subtle.wrapKey('jwk', key, await derive(a, b), algorithm));
  const unwrap = async () =>
    subtle.unwrapKey('jwk', wrapped, await derive(b, a), algorithm, 'AES-CBC', true, ['encrypt']);
  assert.deepEqual(await unwrap(), key);
  wrapped[0] ^= 1;
  await assert.rejects(unwrap(), { name: 'OperationError' });
});

test('bad arguments reject with the error that the specification names', async () => {
  await assert.rejects(subtle.digest('MD5', DATA), { name: 'NotSupportedError' });
  await assert.rejects(subtle.digest('SHA-1', 'text'), TypeError);
  await assert.rejects(subtle.importKey('raw', DATA, 'AES-GCM', true, ['encrypt']), { name: 'DataError' });
  await assert.rejects(subtle.importKey('raw', DATA, 'PBKDF2', true, ['deriveBits']), { name: 'SyntaxError' });
  assert.throws(() => crypto.getRandomValues(new Float32Array(1)), { name: 'TypeMismatchError' });
});
