import { defineLazy } from '../../core/library/lazy';
import { optionEnabled } from '../../core/library/options';
import { deprecate } from '../../core/util/deprecate';
import { constants } from '../../io/crypto/constants';
import { createHash, createHmac, Hash, Hmac, hash } from '../../io/crypto/hash';
import * as library from '../../io/crypto/library';
import * as random from '../../io/crypto/random';

const webcrypto = (): typeof import('../../io/crypto/web/crypto').crypto =>
  require('../../io/crypto/web/crypto').crypto;

const crypto = {
  ...library,
  ...random,
  constants,
  createHash,
  createHmac,
  hash,
  Hash: deprecate(Hash, 'crypto.Hash constructor is deprecated.', 'DEP0179'),
  Hmac: deprecate(Hmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181'),
  getRandomValues: (array: unknown) => webcrypto().getRandomValues(array),
};

// Most programs only hash and draw random numbers.
const ON_DEMAND: Record<string, string[]> = {
  cipher: ['Cipheriv', 'createCipheriv', 'createDecipheriv', 'Decipheriv', 'getCipherInfo'],
  'diffie-hellman': [
    'createDiffieHellman',
    'createDiffieHellmanGroup',
    'DiffieHellman',
    'DiffieHellmanGroup',
    'getDiffieHellman',
  ],
  ecdh: ['createECDH', 'ECDH'],
  exchange: [
    'decapsulate',
    'diffieHellman',
    'encapsulate',
    'privateDecrypt',
    'privateEncrypt',
    'publicDecrypt',
    'publicEncrypt',
  ],
  'key-object': ['createPrivateKey', 'createPublicKey', 'createSecretKey', 'KeyObject'],
  keygen: ['generateKey', 'generateKeyPair', 'generateKeyPairSync', 'generateKeySync'],
  signature: ['createSign', 'createVerify', 'Sign', 'sign', 'Verify', 'verify'],
  spkac: ['Certificate'],
  x509: ['X509Certificate'],
  kdf: ['argon2', 'argon2Sync', 'hkdf', 'hkdfSync', 'pbkdf2', 'pbkdf2Sync', 'scrypt', 'scryptSync'],
  mac: ['createMac', 'getMacs'],
  pkcs12: ['parsePKCS12'],
  settings: ['secureHeapUsed'],
  primes: ['checkPrime', 'checkPrimeSync', 'generatePrime', 'generatePrimeSync'],
};
for (const [file, names] of Object.entries(ON_DEMAND)) {
  for (const name of names) defineLazy(crypto, name, () => require(`../../io/crypto/${file}`)[name]);
}
defineLazy(crypto, 'webcrypto', webcrypto);
defineLazy(crypto, 'subtle', () => webcrypto().subtle);

for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  const alias = () =>
    optionEnabled('--pending-deprecation')
      ? deprecate(random.randomBytes, `crypto.${name} is deprecated.`, 'DEP0115')
      : random.randomBytes;
  defineLazy(crypto, name, alias, false);
}
Object.defineProperty(crypto, 'fips', { get: library.getFips, set: library.setFips, configurable: true });

export default crypto;
