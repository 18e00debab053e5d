import { defineCodec } from '../../../core/classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../../core/classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../../../core/errors/common';
import { keyStateOf, markKey } from '../../../core/util/keys';
import type { Material, MaterialState } from '../key-material';
import { standardBytes } from '../key-object';
import type { KeyAlgorithm, KeySlots } from './types';

class CryptoKeyState implements MaterialState {
  readonly kind = 'CryptoKey';
  readonly slots: KeySlots;
  // Scripts see copies of these two, so changing them changes nothing.
  algorithm: KeyAlgorithm | undefined;
  usages: string[] | undefined;

  constructor(slots: KeySlots) {
    this.slots = slots;
  }

  get material(): Material {
    return this.slots.material;
  }

  comparable(): unknown {
    return { ...this.slots, material: [this.material.type, standardBytes(this.material)] };
  }
}

function stateOf(key: unknown): CryptoKeyState | undefined {
  const state = keyStateOf(key);
  return state?.kind === 'CryptoKey' ? (state as CryptoKeyState) : undefined;
}

function own(key: object): CryptoKeyState {
  const found = stateOf(key);
  if (!found) throw ERR_INVALID_THIS('CryptoKey');
  return found;
}

function copyAlgorithm(algorithm: KeyAlgorithm): KeyAlgorithm {
  const copy = { ...algorithm };
  if (copy.hash) copy.hash = { ...copy.hash };
  if (copy.publicExponent) copy.publicExponent = copy.publicExponent.slice();
  return copy;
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
  markKey(key, new CryptoKeyState(slots));
  return key;
}

export function slotsOf(key: unknown): KeySlots | undefined {
  return stateOf(key)?.slots;
}

defineCodec(module.id, CryptoKey, { pack: (key) => own(key).slots, unpack: newCryptoKey });
