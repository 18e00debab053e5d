import { defineLazy, defineLazyClasses, defineLazyFunctions } from '../../core/library/lazy';
import { wantsPendingDeprecations } from '../../core/library/options';
import { deprecate } from '../../core/util/deprecate';
import { kResultNames } from '../../core/util/promisify';
import { constants } from '../../io/crypto/constants';
import { createHash, createHmac, Hash, Hmac, hash } from '../../io/crypto/hash';
import * as library from '../../io/crypto/library';
import * as random from '../../io/crypto/random';

const webcrypto = () => require(import('../../io/crypto/web/crypto')).crypto;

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
defineLazyFunctions(crypto, () => require(import('../../io/crypto/cipher')), [
  'createCipheriv',
  'createDecipheriv',
  'getCipherInfo',
]);
defineLazyClasses(crypto, () => require(import('../../io/crypto/cipher')), ['Cipheriv', 'Decipheriv']);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/diffie-hellman')), [
  'createDiffieHellman',
  'createDiffieHellmanGroup',
  'getDiffieHellman',
]);
defineLazyClasses(crypto, () => require(import('../../io/crypto/diffie-hellman')), [
  'DiffieHellman',
  'DiffieHellmanGroup',
]);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/ecdh')), ['createECDH']);
defineLazyClasses(crypto, () => require(import('../../io/crypto/ecdh')), ['ECDH']);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/exchange')), [
  'decapsulate',
  'diffieHellman',
  'encapsulate',
  'privateDecrypt',
  'privateEncrypt',
  'publicDecrypt',
  'publicEncrypt',
]);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/key-object')), [
  'createPrivateKey',
  'createPublicKey',
  'createSecretKey',
]);
defineLazyClasses(crypto, () => require(import('../../io/crypto/key-object')), ['KeyObject']);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/keygen')), [
  'generateKey',
  'generateKeyPair',
  'generateKeyPairSync',
  'generateKeySync',
]);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/signature')), [
  'createSign',
  'createVerify',
  'sign',
  'verify',
]);
defineLazyClasses(crypto, () => require(import('../../io/crypto/signature')), ['Sign', 'Verify']);
defineLazyClasses(crypto, () => require(import('../../io/crypto/spkac')), ['Certificate']);
defineLazyClasses(crypto, () => require(import('../../io/crypto/x509')), ['X509Certificate']);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/kdf')), [
  'argon2',
  'argon2Sync',
  'hkdf',
  'hkdfSync',
  'pbkdf2',
  'pbkdf2Sync',
  'scrypt',
  'scryptSync',
]);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/mac')), ['createMac', 'getMacs']);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/pkcs12')), ['parsePKCS12']);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/settings')), ['secureHeapUsed']);
defineLazyFunctions(crypto, () => require(import('../../io/crypto/primes')), [
  'checkPrime',
  'checkPrimeSync',
  'generatePrime',
  'generatePrimeSync',
]);
Object.defineProperty(Reflect.get(crypto, 'generateKeyPair'), kResultNames, { value: ['publicKey', 'privateKey'] });
defineLazy(crypto, 'webcrypto', webcrypto);
defineLazy(crypto, 'subtle', () => webcrypto().subtle);

for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  const alias = () =>
    wantsPendingDeprecations()
      ? deprecate(random.randomBytes, `crypto.${name} is deprecated.`, 'DEP0115')
      : random.randomBytes;
  defineLazy(crypto, name, alias, false);
}
Object.defineProperty(crypto, 'fips', { get: library.getFips, set: library.setFips, configurable: true });

export default crypto;
