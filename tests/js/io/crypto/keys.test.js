const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');
const { promisify, types } = require('node:util');

const fixture = (name) => readFileSync(`${__dirname}/../../../fixtures/crypto/${name}`);
// Of "abc", by `openssl dgst -sha256 -sign` with the certificate's key.
const SIGNATURE = Buffer.from(
  '304402200ee6d5d5481831c7d2cfcf827918498cde4cd8a1a17a515be253a6913c9d33ce0220793175a4e9266e295e358e39c6d2ca87e7d41bb00db9ceb25e16d37d115e7b42',
  'hex',
);
const DATA = Buffer.from('abc');
const OPTIONS = { rsa: { modulusLength: 1024 }, ec: { namedCurve: 'P-521' } };

for (const [type, digest] of [['rsa', 'sha256'], ['ec', 'sha512'], ['ed25519'], ['ml-dsa-44']]) {
  test(`${type} keys survive each encoding, and sign`, async () => {
    const { publicKey, privateKey } = await promisify(crypto.generateKeyPair)(type, OPTIONS[type]);
    assert.equal(publicKey.asymmetricKeyType, type);
    assert.ok(types.isKeyObject(publicKey));
    const encrypted = { type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'é' };
    for (const encoding of [{ format: 'jwk' }, { format: 'pem', ...encrypted }, { format: 'der', ...encrypted }]) {
      const key = { ...encoding, key: privateKey.export(encoding) };
      assert.ok(crypto.createPrivateKey(key).equals(privateKey));
      assert.deepEqual(crypto.createPublicKey(key), publicKey);
    }
    const jwk = publicKey.export({ format: 'jwk' });
    assert.deepEqual([jwk.d, jwk.priv], [undefined, undefined]);
    assert.throws(() => publicKey.export({ format: 'der', type: 'pkcs8' }), { code: 'ERR_INVALID_ARG_VALUE' });
    assert.throws(() => crypto.sign(digest, DATA, publicKey), { code: 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE' });

    const signature = await promisify(crypto.sign)(digest, DATA, privateKey);
    const pem = publicKey.export({ format: 'pem', type: 'spki' });
    assert.equal(crypto.verify(digest, DATA, pem, signature), true);
    assert.equal(crypto.verify(digest, Buffer.from('abd'), pem, signature), false);
    assert.equal(crypto.verify(digest, DATA, pem, signature.subarray(1)), false);
    if (digest) assert.equal(crypto.createVerify(digest).update('abc').verify(pem, signature), true);
  });
}

test('PEM with a byte-order mark and CRLF is read', () => {
  const { privateKey } = crypto.generateKeyPairSync('ed25519');
  const saved = (pem) => `\ufeff${pem.toString().replaceAll('\n', '\r\n')}`;
  assert.ok(crypto.createPrivateKey(saved(privateKey.export({ format: 'pem', type: 'pkcs8' }))).equals(privateKey));
  assert.equal(crypto.verify('sha256', DATA, saved(fixture('certificate.pem')), SIGNATURE), true);
  assert.equal(new crypto.X509Certificate(saved(fixture('certificate.pem'))).serialNumber, '1234');
});

test('an empty passphrase still encrypts, and a missing one never prompts', () => {
  const { privateKey } = crypto.generateKeyPairSync('ec', OPTIONS.ec);
  const key = privateKey.export({ format: 'pem', type: 'sec1', cipher: 'aes-128-cbc', passphrase: '' });
  assert.throws(() => crypto.createPrivateKey(key), /interrupted or cancelled|Passphrase required/);
  assert.ok(crypto.createPrivateKey({ key, passphrase: '' }).equals(privateKey));
});

test('a JWK whose halves do not belong together is refused', () => {
  const [a, b] = [1, 2].map(() => crypto.generateKeyPairSync('ec', OPTIONS.ec).privateKey.export({ format: 'jwk' }));
  assert.throws(() => crypto.createPrivateKey({ format: 'jwk', key: { ...a, d: b.d } }), {
    code: 'ERR_CRYPTO_INVALID_JWK',
  });
  assert.throws(() => crypto.createPublicKey({ format: 'jwk', key: { ...a, y: b.y } }), {
    code: 'ERR_CRYPTO_INVALID_JWK',
  });
});

test('raw keys give the shared secret of RFC 7748', () => {
  const raw = (format, key) => ({ format, asymmetricKeyType: 'x25519', key: Buffer.from(key, 'hex') });
  const privateKey = crypto.createPrivateKey(
    raw('raw-private', '77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a'),
  );
  const publicKey = crypto.createPublicKey(
    raw('raw-public', 'de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f'),
  );
  assert.equal(
    crypto.diffieHellman({ privateKey, publicKey }).toString('hex'),
    '4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742',
  );
});

test('both sides of an exchange agree, and a bad peer is refused', () => {
  for (const create of [() => crypto.getDiffieHellman('modp14'), () => crypto.createECDH('prime256v1')]) {
    const [a, b] = [create(), create()];
    const [fromA, fromB] = [a.generateKeys(), b.generateKeys()];
    assert.deepEqual(a.computeSecret(fromB), b.computeSecret(fromA));
    assert.throws(() => a.computeSecret(Buffer.of(1)), /too small|not valid/);
  }
  const { publicKey, privateKey } = crypto.generateKeyPairSync('ml-kem-768');
  const { sharedKey, ciphertext } = crypto.encapsulate(publicKey);
  assert.deepEqual(crypto.decapsulate(privateKey, ciphertext), sharedKey);
});

test('RSA decrypts only with the same label', () => {
  const { publicKey, privateKey } = crypto.generateKeyPairSync('rsa', OPTIONS.rsa);
  const sealed = crypto.publicEncrypt({ key: publicKey, oaepLabel: 'a' }, DATA);
  assert.deepEqual(crypto.privateDecrypt({ key: privateKey, oaepLabel: 'a' }, sealed), DATA);
  assert.throws(() => crypto.privateDecrypt(privateKey, sealed), { code: 'ERR_OSSL_RSA_OAEP_DECODING_ERROR' });
});

test("a certificate's names cannot pass for others", () => {
  const { certificate, privateKey } = crypto.parsePKCS12(fixture('bundle.p12'), { passphrase: 'secret' });
  assert.equal(certificate.toString(), fixture('certificate.pem').toString());
  assert.equal(certificate.subject, 'O=gyre tests\nCN=example.test');
  assert.equal(certificate.subjectAltName, 'DNS:*.example.test, DNS:"a.test\\u002c DNS:b.test", IP Address:127.0.0.1');
  assert.deepEqual(certificate.validFromDate, new Date('2025-01-01'));
  assert.equal(certificate.checkHost('www.example.test'), '*.example.test');
  assert.equal(certificate.checkHost('b.test'), undefined);
  assert.equal(certificate.toLegacyObject().nistCurve, 'P-256');
  assert.ok(certificate.checkPrivateKey(privateKey) && certificate.verify(certificate.publicKey));
  assert.throws(() => crypto.parsePKCS12(fixture('bundle.p12')), { code: 'ERR_OSSL_PKCS12_MAC_VERIFY_FAILURE' });
});

test('keys and certificates can be cloned, and keep their limits', async () => {
  const certificate = new crypto.X509Certificate(fixture('certificate.pem'));
  assert.equal(structuredClone(certificate).fingerprint, certificate.fingerprint);
  for (const key of [certificate.publicKey, crypto.createSecretKey(DATA)]) assert.ok(structuredClone(key).equals(key));
  const sealed = structuredClone(await crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['encrypt']));
  assert.deepEqual(sealed.usages, ['encrypt']);
  await assert.rejects(crypto.subtle.exportKey('raw', sealed), /not extractable/);
});

test('text without a PEM block fails as a block that OpenSSL cannot read does', () => {
  const failure = { code: 'ERR_OSSL_UNSUPPORTED', message: 'error:1E08010C:DECODER routines::unsupported' };
  for (const key of ['', 'a secret', Buffer.of(0, 255), '-----BEGIN nothing']) {
    assert.throws(() => crypto.createPublicKey(key), failure);
    assert.throws(() => crypto.createPrivateKey(key), failure);
  }
});

test('public keys that are read again and again stay distinct', () => {
  const encoding = { type: 'spki', format: 'pem' };
  const texts = Array.from({ length: 50 }, () => crypto.generateKeyPairSync('ed25519').publicKey.export(encoding));
  for (const text of texts.flatMap((each) => [each, texts[0], each]))
    assert.equal(crypto.createPublicKey(text).export(encoding), text);
  assert.notEqual(crypto.createPublicKey(texts[0]), crypto.createPublicKey(texts[0]));
});
