// What a KeyObject or a CryptoKey holds. It is kept apart from both classes, so that functions which
// merely accept keys load neither.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { type KeyState, keyStateOf } from '../../core/util/keys';
import type { Copied, SecretHandle } from '../../native/crypto-digest';
import type { Key } from '../../native/crypto-keys';
import { BYTE_TYPES, isBytes, toBytes } from './data';
import { ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE } from './errors';

export type SecretMaterial = { type: 'secret'; handle: SecretHandle; size: number };
/** The handle of a public key may hold the private half too: `type` says what may leave it. */
export type AsymmetricMaterial = { type: 'public' | 'private'; handle: Key };
export type Material = SecretMaterial | AsymmetricMaterial;

export interface MaterialState extends KeyState {
  readonly material: Material;
}

export function materialOf(key: unknown): Material | undefined {
  return (keyStateOf(key) as MaterialState | undefined)?.material;
}

export const KEY_TYPES = ['string', ...BYTE_TYPES, 'KeyObject', 'CryptoKey'];

export function toSecret(key: unknown, encoding?: unknown): Copied {
  if (typeof key === 'string') return encoding === undefined ? key : toBytes(key, 'key', encoding);
  if (isBytes(key)) return key;
  const material = materialOf(key);
  if (!material) throw ERR_INVALID_ARG_TYPE('key', KEY_TYPES, key);
  if (material.type !== 'secret') throw ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE(material.type, 'secret');
  return material.handle;
}
