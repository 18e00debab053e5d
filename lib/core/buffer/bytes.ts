// Buffer's methods that move and compare bytes.

import * as native from '../../native/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../errors/common';
import { checkInteger, checkString } from '../errors/validate';
import { isUint8Array } from '../util/types';
import { FastBuffer, fromString, MAX_LENGTH } from './allocate';
import { checkUint8Array, toInteger } from './checks';
import { toEncoding } from './encoding';
import { ERR_BUFFER_OUT_OF_BOUNDS, ERR_INVALID_BUFFER_SIZE } from './errors';

const { fill: fillWithByte, set: setBytes } = Uint8Array.prototype;

function checkedPosition(value: unknown, name: string, byDefault: number, max = MAX_LENGTH): number {
  if (value === undefined) return byDefault;
  checkInteger(value, name, 0, max);
  return value;
}

function coercedPosition(value: unknown, name: string): number {
  const position = Math.floor(value as number);
  if (!Number.isSafeInteger(position)) return 0;
  if (position < 0) throw ERR_OUT_OF_RANGE(name, '>= 0', position);
  return position;
}

function relativePosition(value: unknown, length: number): number {
  const position = toInteger(value);
  return position < 0 ? Math.max(length + position, 0) : Math.min(position, length);
}

function view(bytes: Uint8Array, start: unknown, end: unknown): Buffer {
  const { length } = bytes;
  const from = relativePosition(start, length);
  const to = end === undefined ? length : relativePosition(end, length);
  return new FastBuffer(bytes.buffer, bytes.byteOffset + from, Math.max(to - from, 0));
}

function checkView(value: unknown, name: string): asserts value is ArrayBufferView {
  if (!ArrayBuffer.isView(value)) throw ERR_INVALID_ARG_TYPE(name, ['Buffer', 'Uint8Array'], value);
}

function toPattern(value: unknown, encoding: unknown): ArrayBufferView | number {
  if (typeof value !== 'string') return ArrayBuffer.isView(value) ? value : (value as number) & 0xff;
  if (encoding !== undefined && encoding !== null) checkString(encoding, 'encoding');
  const pattern = fromString(value, toEncoding(encoding || undefined));
  if (value === '') return 0;
  return pattern.length === 1 ? pattern[0] : pattern;
}

export function fill<T extends Uint8Array>(
  bytes: T,
  value: unknown,
  offset: unknown,
  end: unknown,
  encoding: unknown,
): T {
  if (typeof value === 'string') {
    if (typeof offset === 'string') return fill(bytes, value, 0, undefined, offset);
    if (typeof end === 'string') return fill(bytes, value, offset, undefined, end);
  }
  const pattern = toPattern(value, encoding);
  const start = checkedPosition(offset, 'offset', 0);
  const stop = checkedPosition(offset === undefined ? undefined : end, 'end', bytes.length, bytes.length);
  if (start >= stop) return bytes;
  if (stop > bytes.byteLength) throw ERR_BUFFER_OUT_OF_BOUNDS();
  if (typeof pattern === 'number') return fillWithByte.call(bytes, pattern, start, stop) as T;
  if (pattern.byteLength === 0) throw ERR_INVALID_ARG_VALUE('value', value);
  native.fill(bytes, start, stop, pattern);
  return bytes;
}

function swap(bytes: Uint8Array, size: number, reverse: (bytes: Uint8Array) => void): Uint8Array {
  if (bytes.length % size !== 0) throw ERR_INVALID_BUFFER_SIZE(size * 8);
  reverse(bytes);
  return bytes;
}

export const byteMethods: Record<string, unknown> & ThisType<Uint8Array> = {
  copy(target: unknown, targetStart: unknown, sourceStart: unknown, sourceEnd: unknown) {
    checkView(this, 'source');
    checkView(target, 'target');
    const at = coercedPosition(targetStart, 'targetStart');
    const start = coercedPosition(sourceStart, 'sourceStart');
    const size = this.byteLength;
    checkInteger(start, 'sourceStart', 0, size);
    const end = sourceEnd === undefined ? size : Math.min(coercedPosition(sourceEnd, 'sourceEnd'), size);
    // For a whole source, V8's own copy measures faster than the call into C++.
    if (
      start === 0 &&
      end === size &&
      size > 0 &&
      isUint8Array(this) &&
      isUint8Array(target) &&
      at + size <= target.length
    ) {
      setBytes.call(target, this, at);
      return size;
    }
    return native.copy(this, start, end, target, at);
  },

  equals(otherBuffer: unknown) {
    checkUint8Array(otherBuffer, 'otherBuffer');
    if (this.byteLength !== otherBuffer.byteLength) return false;
    return this === otherBuffer || native.compare(this, otherBuffer) === 0;
  },

  compare(target: unknown, targetStart: unknown, targetEnd: unknown, sourceStart: unknown, sourceEnd: unknown) {
    checkUint8Array(target, 'target');
    if (arguments.length === 1) return native.compare(this, target);
    const theirs = view(
      target,
      checkedPosition(targetStart, 'targetStart', 0),
      checkedPosition(targetEnd, 'targetEnd', target.length, target.length),
    );
    const ours = view(
      this,
      checkedPosition(sourceStart, 'sourceStart', 0),
      checkedPosition(sourceEnd, 'sourceEnd', this.length, this.length),
    );
    return native.compare(ours, theirs);
  },

  fill(value: unknown, offset: unknown, end: unknown, encoding: unknown) {
    return fill(this, value, offset, end, encoding);
  },
  subarray(start: unknown, end: unknown) {
    return view(this, start, end);
  },
  slice(start?: number, end?: number) {
    return this.subarray(start, end);
  },
  swap16() {
    return swap(this, 2, native.swap16);
  },
  swap32() {
    return swap(this, 4, native.swap32);
  },
  swap64() {
    return swap(this, 8, native.swap64);
  },

  toJSON() {
    const data = new Array<number>(this.length);
    for (let i = 0; i < data.length; i++) data[i] = this[i];
    return { type: 'Buffer', data };
  },
};
