// Hashes, keys and WebCrypto, as libraries for tokens and sessions call them.

const crypto = require('node:crypto');
const { equals, hasLength, json, over, SHORT, twice } = require('./samples.js');

const { subtle } = crypto;
const SECRET = Buffer.from(json(32));
const TOKEN = Buffer.from(json(200));
const HMAC = { name: 'HMAC', hash: 'SHA-256' };

const hasSize = (expected) => (result) => result.byteLength === expected;

/** Imports the key in the first call, which only warms up. */
function withKey(algorithm, usage, call, check) {
  let key;
  async function run() {
    key ??= await subtle.importKey('raw', SECRET, algorithm, false, [usage]);
    return call(key);
  }
  return { run, check, isAsync: true };
}

module.exports = {
  'SHA-256, 1 KB': () =>
    over(twice(json(1024)), (text) => crypto.createHash('sha256').update(text).digest('hex'), hasLength(64)),
  'HMAC, 27 B': () =>
    over(twice(SHORT), (text) => crypto.createHmac('sha256', 'secret').update(text).digest('base64'), hasLength(44)),
  randomUUID: () => ({ run: () => crypto.randomUUID(), check: hasLength(36) }),
  'PBKDF2, 4,096 rounds of SHA-256': () => ({
    run: () => crypto.pbkdf2Sync('password', 'salt', 4096, 32, 'sha256'),
    check: (key) => key.toString('hex').startsWith('c5e478d59288c841'),
  }),
  'subtle.importKey, HMAC': () => ({
    run: () => subtle.importKey('raw', SECRET, HMAC, false, ['verify']),
    check: (key) => key.algorithm.length === 256,
    isAsync: true,
  }),
  'subtle.verify, HMAC of 200 B'() {
    const signature = crypto.createHmac('sha256', SECRET).update(TOKEN).digest();
    return withKey(HMAC, 'verify', (key) => subtle.verify(HMAC, key, signature, TOKEN), equals(true));
  },
  'subtle.encrypt, AES-GCM of 200 B'() {
    const algorithm = { name: 'AES-GCM', iv: Buffer.alloc(12) };
    return withKey(algorithm, 'encrypt', (key) => subtle.encrypt(algorithm, key, TOKEN), hasSize(216));
  },
};
