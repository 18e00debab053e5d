import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { isUint8Array } from '../util/types';

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);
const lengthGetter = Object.getOwnPropertyDescriptor(typedArrayPrototype, 'length')?.get as () => number;

/** Whatever `length` claims: a false one would leave stale memory in a copy. */
export function trueLength(array: NodeJS.TypedArray): number {
  return lengthGetter.call(array);
}

export function checkUint8Array(value: unknown, name: string): asserts value is Uint8Array {
  if (!isUint8Array(value)) throw ERR_INVALID_ARG_TYPE(name, ['Buffer', 'Uint8Array'], value);
}

/** A position as `slice` reads it: truncated, with NaN as 0. */
export function toInteger(value: unknown): number {
  return Math.trunc(value as number) || 0;
}
