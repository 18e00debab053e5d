import { defineError } from '../../core/errors/define';

export const ERR_CRYPTO_HASH_FINALIZED = defineError('ERR_CRYPTO_HASH_FINALIZED', Error, 'Digest already called');
export const ERR_CRYPTO_INVALID_DIGEST = defineError(
  'ERR_CRYPTO_INVALID_DIGEST',
  TypeError,
  (name: string) => `Invalid digest: ${name}`,
);
export const ERR_CRYPTO_INVALID_KEYLEN = defineError('ERR_CRYPTO_INVALID_KEYLEN', RangeError, 'Invalid key length');
export const ERR_CRYPTO_INVALID_STATE = defineError('ERR_CRYPTO_INVALID_STATE', Error, (message: string) => message);
export const ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE = defineError(
  'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
  TypeError,
  (actual: string, expected: string) => `Invalid key object type ${actual}, expected ${expected}.`,
);
export const ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH = defineError(
  'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
  RangeError,
  'Input buffers must have the same byte length',
);
export const ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH = defineError(
  'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH',
  Error,
  (length: number, name: string) => `Output length ${length} is invalid for ${name}, which does not support XOF`,
);
/** The code of ERR_INVALID_ARG_TYPE, with a message of its own. */
export const ERR_WRONG_TYPE = defineError('ERR_INVALID_ARG_TYPE', TypeError, (message: string) => message);

/** Like those from native code, it does not show its code in its stack. */
export function nativeError(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}
