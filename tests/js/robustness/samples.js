// Calls that would succeed. Spoiling one argument of these gets past the checks that stop random ones.

const crypto = require('node:crypto');
const fs = require('node:fs');
const { doomed, shrinking } = require('./values.js');

const host = '127.0.0.1';
const ignore = () => {};
const identity = { key: process.env.KEY, cert: process.env.CERT };
const keys = {
  ec: crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' }),
  rsa: crypto.generateKeyPairSync('rsa', { modulusLength: 1024 }),
  x25519: crypto.generateKeyPairSync('x25519'),
};
const { rsa, ec, x25519 } = keys;

let count = 0;
/** They are detached or shrunk by a getter, or else as soon as the call has returned. */
const bytes = (size = 32) => (++count % 2 ? doomed(size) : shrinking(size + 8, size));

function file() {
  const name = `file${++count % 50}`;
  fs.rmSync(name, { force: true, recursive: true });
  fs.writeFileSync(name, 'contents');
  return name;
}

const importKey = (algorithm, ...usages) => crypto.subtle.importKey('raw', Buffer.alloc(32), algorithm, false, usages);
const gcm = () => ({ name: 'AES-GCM', iv: bytes(12), additionalData: bytes(), tagLength: 128 });
const hmac = () => ({ name: 'HMAC', hash: 'SHA-256' });
const hkdf = () => ({ name: 'HKDF', hash: 'SHA-256', salt: bytes(), info: bytes() });
const jwk = ({ privateKey }) => ({ format: 'jwk', key: privateKey.export({ format: 'jwk' }) });
const pem = () => ({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: bytes() });
const headers = () => ({ name: 'value', list: ['a', 'b'] });
const nowhere = () => ({ host, port: 1, ca: identity.cert });

// By the end of the target's name. The first that matches counts.
const SAMPLES = [
  [/crypto\.(create)?(Dec|C)ipheriv$/, () => ['aes-256-gcm', bytes(), bytes(12), { authTagLength: 16 }]],
  [/crypto\.getCipherInfo$/, () => ['aes-256-ccm', { keyLength: 32, ivLength: 12 }]],
  [/crypto\.(create)?DiffieHellman$/, () => [bytes(), bytes(1)]],
  [/crypto\.ECDH\.convertKey$/, () => [crypto.createECDH('prime256v1').generateKeys(), 'prime256v1', 'hex', 'hex']],
  [/crypto\.diffieHellman$/, () => [{ ...x25519 }, ignore]],
  [/crypto\.encapsulate$/, () => [x25519.publicKey, ignore]],
  [/crypto\.decapsulate$/, () => [x25519.privateKey, bytes(), ignore]],
  [
    /crypto\.(private|public)(En|De)crypt$/,
    () => [{ key: rsa.privateKey, oaepLabel: bytes() }, bytes(count % 2 ? 8 : 128)],
  ],
  [
    /crypto\.create(Private|Public)Key$/,
    () => [[jwk(ec), jwk(rsa), { key: identity.key, format: 'pem' }][++count % 3]],
  ],
  [/crypto\.generateKeyPair/, () => ['ec', { namedCurve: 'P-256', privateKeyEncoding: pem() }, ignore]],
  [/crypto\.generateKey/, () => ['hmac', { length: 64 }, ignore]],
  [/crypto\.sign$/, () => ['sha256', bytes(), { key: rsa.privateKey, padding: 6, saltLength: 8 }, ignore]],
  [/crypto\.verify$/, () => ['sha256', bytes(), { key: ec.publicKey, dsaEncoding: 'ieee-p1363' }, bytes(64), ignore]],
  [/crypto\.hkdf/, () => ['sha256', bytes(), bytes(), bytes(), 32, ignore]],
  [/crypto\.pbkdf2/, () => [bytes(), bytes(), 2, 32, 'sha256', ignore]],
  [/crypto\.scrypt/, () => [bytes(), bytes(), 32, { N: 16, r: 1, p: 1 }, ignore]],
  [
    /crypto\.argon2/,
    () => [
      'argon2id',
      { message: bytes(), nonce: bytes(), parallelism: 1, tagLength: 8, memory: 8, passes: 1 },
      ignore,
    ],
  ],
  [/crypto\.generatePrime/, () => [16, { add: bytes(1), rem: 1n }, ignore]],
  [/crypto\.checkPrime/, () => [bytes(), { checks: 1 }, ignore]],
  [/crypto\.randomFill/, () => [bytes(1 << 16), 0, 1 << 16, ignore]],
  [/crypto\.createMac$/, () => ['hmac', bytes(), { digest: 'sha256' }]],
  [/#(en|de)crypt$/, async () => [gcm(), await importKey('AES-GCM', 'encrypt', 'decrypt'), bytes()]],
  [/subtle#(sign|verify)$/i, async () => [hmac(), await importKey(hmac(), 'sign', 'verify'), bytes(), bytes()]],
  [/#digest$/, () => ['SHA-256', bytes(1 << 16)]],
  [/#deriveBits$/, async () => [hkdf(), await importKey('HKDF', 'deriveBits'), 64]],
  [/#deriveKey$/, async () => [hkdf(), await importKey('HKDF', 'deriveKey'), hmac(), true, ['sign']]],
  [/#generateKey$/, () => [{ name: 'ECDSA', namedCurve: 'P-256' }, true, ['sign']]],
  [/#importKey$/, () => ['jwk', jwk(ec).key, { name: 'ECDSA', namedCurve: 'P-256' }, true, ['sign']]],
  [/key#export$/, () => [pem()]],
  [/Sign#sign$/, () => [{ key: ec.privateKey }, 'hex']],
  [/Verify#verify$/, () => [{ key: rsa.publicKey }, bytes(128)]],
  [/^zlib\.[a-z]/, () => [bytes(1 << 16), { dictionary: bytes(), chunkSize: 64 }, ignore]],
  [/^fs.*\.(copyFile|cp|link|symlink|rename)(Sync)?$/, () => [file(), `copy${++count % 50}`, undefined, ignore]],
  [/^fs.*\.(l?chown|l?utimes)(Sync)?$/, () => [file(), 0, 0, ignore]],
  [/^fs.*\.(open|l?chmod|rm|glob|watch|opendir|create.*Stream|.*File)(Sync)?$/, () => [file(), {}, ignore]],
  [/#(read|write)v$/, () => [[bytes(1 << 16), bytes()], 0]],
  [/FileHandle#(read|write)$/, () => [bytes(1 << 16), 0, 1 << 16, 0]],
  [/dgram\.Socket#send(to)?$/, () => [bytes(), 0, 8, 1, host, ignore]],
  [/#(write|end|update|push|setAAD|send|enqueue)$/, () => [bytes(1 << 18), undefined, ignore]],
  [/#ping$/, () => [bytes(8), ignore]],
  [/#goaway$/, () => [0, 0, bytes()]],
  [/#settings$|\.getPackedSettings$/, () => [{ maxFrameSize: 1 << 15, customSettings: { 99: 1 } }, ignore]],
  [/#(request|respond|pushStream|additionalHeaders|sendTrailers|addTrailers)$/, () => [headers(), {}, ignore]],
  [/#respondWithFile$/, () => [file(), headers(), { offset: 1, length: 2 }]],
  [/#writeHead$/, () => [200, 'OK', headers()]],
  [/#(set|append)Header$/, () => ['name', ['value']]],
  [/#exportKeyingMaterial$/, () => [16, 'label', bytes()]],
  [/#setTicketKeys$/, () => [bytes(48)]],
  [
    /^(net|tls)\.connect$|^https?\.(get|request)$/,
    () => [{ ...nowhere(), onread: { buffer: bytes(), callback: ignore } }],
  ],
  [/[cC]reateSecure(Context|Server)$|#setSecureContext$|^(tls|https)\.(create)?Server$/, () => [{ ...identity }]],
  [/^child_process\.(spawn|execFile)/, () => ['cat', ['-'], { input: bytes(), env: { A: 'a' }, timeout: 9 }]],
  [
    /#postMessage$|structuredClone$/,
    (memory = new ArrayBuffer(8)) => [{ memory, view: bytes() }, { transfer: [memory] }],
  ],
  [/^worker_threads\.Worker$/, () => ['', { eval: true, workerData: bytes(), resourceLimits: { stackSizeMb: 1 } }]],
  [/^vm\.(run|compile|Source)/, () => ['1', {}, {}]],
];

const isPlain = (value) => Array.isArray(value) || value?.constructor === Object;

/** Replaces one item, at any depth, or has an object of options answer to more keys. */
function spoil(holder, draw, random) {
  const names = Object.keys(holder);
  const name = names[random(names.length)];
  const value = holder[name];
  if (!isPlain(value) || random(4) === 0) holder[name] = draw();
  else if (Array.isArray(value) || random(2)) spoil(value, draw, random);
  else Object.setPrototypeOf(value, draw.options());
  return holder;
}

const sampleFor = (name) => SAMPLES.find(([pattern]) => pattern.test(name))?.[1];

module.exports = { file, identity, keys, sampleFor, spoil };
