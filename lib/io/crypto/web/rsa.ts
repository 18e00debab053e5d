import { checkInteger } from '../../../core/errors/validate';
import { rsaCrypt } from '../../../native/crypto-asymmetric';
import { RSA_PKCS1_OAEP_PADDING, RSA_PKCS1_PSS_PADDING } from '../../../native/crypto-constants';
import { keyDetails } from '../../../native/crypto-keys';
import { bytesToBigint } from '../data';
import { RsaOperation } from '../exchange';
import { findDigest } from '../hash';
import { joseBits } from './digests';
import { operationError } from './errors';
import { bigInteger, bufferSource, unsignedLong } from './idl';
import { digestOf, hash, NAME_ONLY } from './registry';
import { handleOf, SIGNING, signing } from './signing';
import type { Definition, Dictionary, PairScheme } from './types';

const KEY_DICTIONARIES: Record<string, Dictionary> = {
  generateKey: {
    name: 'RsaHashedKeyGenParams',
    required: { hash, modulusLength: unsignedLong, publicExponent: bigInteger },
  },
  importKey: { name: 'RsaHashedImportParams', required: { hash } },
};

function rsaKeys(usages: PairScheme['usages'], jose: (hashBits: string) => string): PairScheme {
  return {
    kind: 'pair',
    keyType: 'rsa',
    kty: 'RSA',
    usages,
    formats: ['spki', 'pkcs8', 'jwk'],
    jwkUse: usages === SIGNING ? 'sig' : 'enc',
    jwkAlg(algorithm) {
      const bits = joseBits(algorithm);
      return bits && jose(bits);
    },
    settings({ modulusLength, publicExponent }) {
      const exponent = Number(bytesToBigint(publicExponent));
      if (exponent >= 2 ** 32)
        throw operationError('The publicExponent must be equivalent to an unsigned 32-bit value');
      return { bits: modulusLength, publicExponent: exponent };
    },
    describe(params, key) {
      const { modulusLength, publicExponent } = keyDetails(key);
      return {
        name: params.name,
        modulusLength,
        publicExponent: params.publicExponent ?? new Uint8Array(publicExponent as ArrayBuffer),
        hash: { name: params.hash.name },
      };
    },
  };
}

export const definitions: Definition[] = [
  {
    name: 'RSASSA-PKCS1-v1_5',
    dictionaries: { ...KEY_DICTIONARIES, sign: NAME_ONLY },
    keys: rsaKeys(SIGNING, (bits) => `RS${bits}`),
    ...signing((_, { algorithm }) => ({ digest: digestOf(algorithm) })),
  },
  {
    name: 'RSA-PSS',
    dictionaries: { ...KEY_DICTIONARIES, sign: { name: 'RsaPssParams', required: { saltLength: unsignedLong } } },
    keys: rsaKeys(SIGNING, (bits) => `PS${bits}`),
    ...signing(({ saltLength }, { algorithm }) => {
      const digest = digestOf(algorithm);
      // RFC 8017, section 9.1.1.
      const room = Math.ceil(((algorithm.modulusLength as number) - 1) / 8) - findDigest(digest).size - 2;
      checkInteger(saltLength, 'algorithm.saltLength', 0, room);
      return { digest, padding: RSA_PKCS1_PSS_PADDING, saltLength };
    }),
  },
  {
    name: 'RSA-OAEP',
    dictionaries: { ...KEY_DICTIONARIES, encrypt: { name: 'RsaOaepParams', optional: { label: bufferSource } } },
    keys: rsaKeys({ public: ['encrypt', 'wrapKey'], private: ['decrypt', 'unwrapKey'] }, (bits) =>
      bits === '1' ? 'RSA-OAEP' : `RSA-OAEP-${bits}`,
    ),
    crypt({ label }, key, data, encrypting) {
      const operation = encrypting ? RsaOperation.PublicEncrypt : RsaOperation.PrivateDecrypt;
      return rsaCrypt(
        handleOf(key),
        { operation, padding: RSA_PKCS1_OAEP_PADDING, oaepHash: digestOf(key.algorithm), oaepLabel: label },
        data,
      );
    },
  },
];
