// The errors of asymmetric keys, apart from errors.ts because most programs never load them.

import { defineError } from '../../core/errors/define';

export const ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS = defineError(
  'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS',
  Error,
  (encoding: string, problem: string) => `The selected key encoding ${encoding} ${problem}.`,
);
export const ERR_CRYPTO_INCOMPATIBLE_KEY = defineError(
  'ERR_CRYPTO_INCOMPATIBLE_KEY',
  Error,
  (what: string, types: string) => `Incompatible ${what}: ${types}`,
);
export const ERR_CRYPTO_INVALID_JWK = defineError(
  'ERR_CRYPTO_INVALID_JWK',
  TypeError,
  (message: string = 'Invalid JWK data') => message,
);
export const ERR_CRYPTO_JWK_UNSUPPORTED_CURVE = defineError(
  'ERR_CRYPTO_JWK_UNSUPPORTED_CURVE',
  Error,
  (curve: unknown) => `Unsupported JWK EC curve: ${curve}.`,
);
export const ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE = defineError(
  'ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE',
  Error,
  'Unsupported JWK Key Type.',
);
export const ERR_CRYPTO_SIGN_KEY_REQUIRED = defineError(
  'ERR_CRYPTO_SIGN_KEY_REQUIRED',
  Error,
  'No key provided to sign',
);
export const ERR_CRYPTO_INVALID_MGF1_DIGEST = defineError(
  'ERR_CRYPTO_INVALID_DIGEST',
  TypeError,
  (name: string) => `Invalid MGF1 digest: ${name}`,
);
export const ERR_CRYPTO_ECDH_INVALID_FORMAT = defineError(
  'ERR_CRYPTO_ECDH_INVALID_FORMAT',
  TypeError,
  (format: unknown) => `Invalid ECDH format: ${format}`,
);
export const ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY = defineError(
  'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY',
  Error,
  'Public key is not valid for specified curve',
);
export const ERR_CRYPTO_INVALID_KEYPAIR = defineError('ERR_CRYPTO_INVALID_KEYPAIR', RangeError, 'Invalid key pair');
export const ERR_CRYPTO_PEER_KEY_SIZE = defineError(
  'ERR_CRYPTO_INVALID_KEYLEN',
  RangeError,
  (size: string) => `Supplied key is too ${size}`,
);
export const ERR_CRYPTO_UNKNOWN_CIPHER = defineError('ERR_CRYPTO_UNKNOWN_CIPHER', Error, 'Unknown cipher');
export const ERR_MISSING_OPTION = defineError('ERR_MISSING_OPTION', TypeError, (what: string) => `${what} is required`);
export const ERR_CRYPTO_CONTEXT_TOO_LONG = defineError(
  'ERR_OUT_OF_RANGE',
  RangeError,
  'context string must be at most 255 bytes',
);
