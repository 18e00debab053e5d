// HKDF, PBKDF2 and Argon2.

import { argon2, hkdf, pbkdf2 } from '../../../native/crypto-derive';
import type { SecretHandle } from '../../../native/crypto-digest';
import type { SecretMaterial } from '../key-material';
import { operationError } from './errors';
import { bufferSource, octet, unsignedLong } from './idl';
import { digestOf, hash, NAME_ONLY } from './registry';
import type { Definition, Dictionary, Params } from './types';

export const DERIVING = ['deriveKey', 'deriveBits'];

function derivation(
  name: string,
  params: Dictionary,
  derive: (params: Params, key: SecretHandle, size: number) => Promise<ArrayBuffer>,
): Definition {
  const isArgon2 = name.startsWith('Argon2');
  return {
    name,
    dictionaries: { importKey: NAME_ONLY, getKeyLength: NAME_ONLY, deriveBits: params },
    keys: {
      kind: 'secret',
      sealed: true,
      usages: DERIVING,
      formats: isArgon2 ? ['raw-secret'] : ['raw', 'raw-secret'],
      length: () => null,
      describe: () => ({ name }),
    },
    checkDerivedLength(length) {
      if (length === null) throw operationError('length cannot be null');
      if (length % 8 !== 0) throw operationError('length must be a multiple of 8');
      if (isArgon2 && length < 32) throw operationError('length must be >= 32');
    },
    deriveBits: (given, key, length) => derive(given, (key.material as SecretMaterial).handle, (length as number) / 8),
  };
}

const HKDF_PARAMS: Dictionary = { name: 'HkdfParams', required: { hash, salt: bufferSource, info: bufferSource } };

const PBKDF2_PARAMS: Dictionary = {
  name: 'Pbkdf2Params',
  required: { hash, salt: bufferSource, iterations: unsignedLong },
  check({ iterations }) {
    if (iterations === 0) throw operationError('iterations cannot be zero');
  },
};

const ARGON2_VERSION = 0x13;
const ARGON2_PARAMS: Dictionary = {
  name: 'Argon2Params',
  required: { nonce: bufferSource, parallelism: unsignedLong, memory: unsignedLong, passes: unsignedLong },
  optional: { version: octet, secretValue: bufferSource, associatedData: bufferSource },
  check({ parallelism, memory, version = ARGON2_VERSION }) {
    if (parallelism === 0 || parallelism >= 2 ** 24) throw operationError('parallelism must be > 0 and < 16777215');
    if (memory < 8 * parallelism) throw operationError('memory must be at least 8 times the degree of parallelism');
    if (version !== ARGON2_VERSION) throw operationError(`${version} is not a valid Argon2 version`);
  },
};

export const definitions: Definition[] = [
  derivation('HKDF', HKDF_PARAMS, (params, key, size) => hkdf(digestOf(params), key, params.salt, params.info, size)),
  derivation('PBKDF2', PBKDF2_PARAMS, (params, key, size) =>
    pbkdf2(digestOf(params), key, params.salt, params.iterations, size),
  ),
  ...['Argon2d', 'Argon2i', 'Argon2id'].map((variant) =>
    derivation(variant, ARGON2_PARAMS, (params, message, size) =>
      argon2({ ...params, variant, message, secret: params.secretValue }, size),
    ),
  ),
];
