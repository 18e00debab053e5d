import { defineCodec } from '../../../core/classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../../core/classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../../../core/errors/common';
import { cryptoKeys } from '../../../core/util/kind';
import { materials } from '../key-material';
import { standardBytes } from '../key-object';
import type { KeyAlgorithm, KeySlots } from './types';

/** Scripts see copies of the algorithm and usages, so changing those changes nothing. */
const keys = new WeakMap<object, { slots: KeySlots; algorithm?: KeyAlgorithm; usages?: string[] }>();

function own(key: object) {
  const found = keys.get(key);
  if (!found) throw ERR_INVALID_THIS('CryptoKey');
  return found;
}

function copyAlgorithm(algorithm: KeyAlgorithm): KeyAlgorithm {
  const { hash, publicExponent } = algorithm;
  return {
    ...algorithm,
    ...(hash && { hash: { ...hash } }),
    ...(publicExponent && { publicExponent: publicExponent.slice() }),
  };
}

export class CryptoKey {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get type(): string {
    return own(this).slots.material.type;
  }

  get extractable(): boolean {
    return own(this).slots.extractable;
  }

  get algorithm(): KeyAlgorithm {
    const key = own(this);
    key.algorithm ??= copyAlgorithm(key.slots.algorithm);
    return key.algorithm;
  }

  get usages(): string[] {
    const key = own(this);
    key.usages ??= [...key.slots.usages];
    return key.usages;
  }

  [kInspect](depth: number, options: InspectOptions): unknown {
    if (depth < 0) return this;
    const { material, extractable, algorithm, usages } = own(this).slots;
    return `CryptoKey ${inspectInner({ type: material.type, extractable, algorithm, usages }, options)}`;
  }
}
exposeInterface(CryptoKey, 'CryptoKey');

export function newCryptoKey(slots: KeySlots): CryptoKey {
  const key = Object.create(CryptoKey.prototype);
  keys.set(key, { slots });
  materials.set(key, slots.material);
  cryptoKeys.set(key, () => ({ ...slots, material: [slots.material.type, standardBytes(slots.material)] }));
  return key;
}

export function slotsOf(key: unknown): KeySlots | undefined {
  return keys.get(key as object)?.slots;
}

defineCodec(module.id, CryptoKey, { pack: (key) => own(key).slots, unpack: newCryptoKey });
