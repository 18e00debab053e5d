// SubtleCrypto.supports(): whether an operation could succeed with an algorithm, given the right key.

import { isExportable } from './keys';
import { definitionOf, nameOf, normalize } from './registry';
import type { Params, SecretScheme } from './types';

// ML-KEM's shared keys all have this many bits.
const SHARED_KEY_BITS = 256;

export function secretScheme({ definition }: Params): SecretScheme {
  return definition.keys as SecretScheme;
}

function canDerive(algorithm: unknown, length: number | null): boolean {
  normalize(algorithm, 'deriveBits').definition.checkDerivedLength?.(length);
  return true;
}

/** Throws in place of returning false wherever normalising does. */
function attempt(operation: string, algorithm: unknown, other: unknown): boolean {
  switch (operation) {
    case 'digest':
    case 'importKey':
    case 'sign':
    case 'verify':
      return Boolean(normalize(algorithm, operation === 'verify' ? 'sign' : operation));
    case 'encrypt':
    case 'decrypt':
      return normalize(algorithm, 'encrypt').name !== 'AES-KW';
    case 'generateKey': {
      const params = normalize(algorithm, operation);
      return params.definition.keys?.kind === 'pair' || secretScheme(params).length(params) !== null;
    }
    case 'exportKey':
      return isExportable(nameOf(algorithm));
    case 'getPublicKey':
      return definitionOf(nameOf(algorithm)).keys?.kind === 'pair';
    case 'deriveBits':
      return canDerive(algorithm, other == null ? null : Number(other));
    case 'deriveKey': {
      const derived = normalize(other, 'getKeyLength');
      return canDerive(algorithm, secretScheme(derived).length(derived));
    }
    case 'wrapKey':
      return Boolean(normalize(algorithm, 'encrypt')) && isExportable(nameOf(other));
    case 'unwrapKey':
      return Boolean(normalize(algorithm, 'encrypt') && normalize(other, 'importKey'));
    case 'encapsulateBits':
    case 'decapsulateBits':
      return Boolean(normalize(algorithm, 'encapsulate'));
    case 'encapsulateKey':
    case 'decapsulateKey': {
      normalize(algorithm, 'encapsulate');
      const shared = normalize(other, 'importKey');
      return (
        shared.definition.keys?.kind === 'secret' && Boolean(secretScheme(shared).describe(shared, SHARED_KEY_BITS))
      );
    }
    default:
      return false;
  }
}

export function supports(operation: string, algorithm: unknown, lengthOrOther: unknown): boolean {
  try {
    return attempt(operation, algorithm, lengthOrOther);
  } catch {
    return false;
  }
}
