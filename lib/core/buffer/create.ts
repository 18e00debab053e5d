// Buffer's static functions that make one.

import * as native from '../../native/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../errors/common';
import { checkArray, checkInteger, checkNumber } from '../errors/validate';
import { isAnyArrayBuffer, isTypedArray, isUint8Array } from '../util/types';
import { allocate, allocateAligned, allocateUnpooled, FastBuffer, fromString, MAX_LENGTH } from './allocate';
import { fill } from './bytes';
import { checkUint8Array, trueLength } from './checks';
import { Encoding, toEncoding } from './encoding';
import { ERR_BUFFER_OUT_OF_BOUNDS } from './errors';

function checkedSize(size: unknown): number {
  checkNumber(size, 'size', 0, MAX_LENGTH);
  return Math.trunc(size);
}

export function alloc(size: number, value?: unknown, encoding?: string): Buffer {
  const length = checkedSize(size);
  if (value === undefined || value === 0 || length === 0) return new FastBuffer(length);
  return fill(allocateUnpooled(length), value, 0, length, encoding);
}

function allocateWith(source: typeof allocate, size: unknown, alignment: unknown): Buffer {
  const length = checkedSize(size);
  if (alignment === undefined) return source(length);
  checkInteger(alignment, 'alignment', 1, 2 ** 30);
  if ((alignment & (alignment - 1)) !== 0)
    throw ERR_INVALID_ARG_VALUE('alignment', alignment, 'must be a power of two');
  return allocateAligned(length, alignment, source);
}

export function allocUnsafe(size: number, alignment?: number): Buffer {
  return allocateWith(allocate, size, alignment);
}

export function allocUnsafeSlow(size: number, alignment?: number): Buffer {
  return allocateWith(allocateUnpooled, size, alignment);
}

function fromMemory(memory: ArrayBufferLike, byteOffset: unknown, length: unknown): Buffer {
  const start = Number(byteOffset) || 0;
  const room = memory.byteLength - start;
  if (room < 0) throw ERR_BUFFER_OUT_OF_BOUNDS('offset');
  if (length === undefined) return new FastBuffer(memory, start);
  const size = Math.max(Number(length) || 0, 0);
  if (size > room) throw ERR_BUFFER_OUT_OF_BOUNDS('length');
  return new FastBuffer(memory, start, size);
}

function fromItems(items: ArrayLike<number>): Buffer {
  const length = ArrayBuffer.isView(items) && isTypedArray(items) ? trueLength(items) : items.length;
  if (typeof length !== 'number' || !(length >= 1)) return new FastBuffer(0);
  // A getter can give another length the second time, which would leave stale memory in view.
  if (!Array.isArray(items) && !ArrayBuffer.isView(items)) return new FastBuffer(items);
  const buffer = allocate(length);
  buffer.set(items);
  return buffer;
}

function fromObject(value: object, encodingOrOffset: unknown, length: unknown): Buffer | undefined {
  if (isUint8Array(value) || Array.isArray(value)) return fromItems(value);
  if (isAnyArrayBuffer(value)) return fromMemory(value, encodingOrOffset, length);
  const primitive: unknown = value.valueOf?.();
  if (primitive !== value && (typeof primitive === 'string' || (typeof primitive === 'object' && primitive !== null))) {
    return from(primitive, encodingOrOffset, length);
  }
  const fields = value as Record<PropertyKey, unknown>;
  if (fields.length !== undefined || isAnyArrayBuffer(fields.buffer)) return fromItems(value as ArrayLike<number>);
  if (fields.type === 'Buffer' && Array.isArray(fields.data)) return fromItems(fields.data);
  const convert = fields[Symbol.toPrimitive];
  const text = typeof convert === 'function' && convert.call(value, 'string');
  return typeof text === 'string' ? from(text, encodingOrOffset) : undefined;
}

export function from(value: unknown, encodingOrOffset?: unknown, length?: unknown): Buffer {
  if (typeof value === 'string') {
    const named = typeof encodingOrOffset === 'string' && encodingOrOffset !== '';
    return fromString(value, named ? toEncoding(encodingOrOffset) : Encoding.Utf8);
  }
  const buffer = typeof value === 'object' && value !== null && fromObject(value, encodingOrOffset, length);
  if (buffer) return buffer;
  throw ERR_INVALID_ARG_TYPE(
    'first argument',
    ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'],
    value,
  );
}

export function copyBytesFrom(view: unknown, offset?: number, length?: number): Buffer {
  if (!isTypedArray(view)) throw ERR_INVALID_ARG_TYPE('view', ['TypedArray'], view);
  if (offset !== undefined) checkInteger(offset, 'offset', 0);
  if (length !== undefined) checkInteger(length, 'length', 0);
  const start = offset ?? 0;
  const count = Math.min(length ?? Infinity, view.length - start);
  if (count <= 0) return new FastBuffer(0);
  const width = view.BYTES_PER_ELEMENT;
  return fromItems(new Uint8Array(view.buffer, view.byteOffset + start * width, count * width));
}

export function concat(list: unknown, length?: number): Buffer {
  checkArray(list, 'list');
  if (list.length === 0) return new FastBuffer(0);
  if (length !== undefined) checkInteger(length, 'length', 0);
  let total = 0;
  for (let i = 0; i < list.length; i++) {
    const part = list[i];
    if (!isUint8Array(part)) checkUint8Array(part, `list[${i}]`);
    total += trueLength(part as Uint8Array);
  }
  const size = length ?? total;
  const joined = allocate(size);
  let used = 0;
  for (let i = 0; i < list.length && used < size; i++) {
    const part = list[i] as Uint8Array;
    const count = Math.min(trueLength(part), size - used);
    if (size < total) native.copy(part, 0, count, joined, used);
    else if (count > 0) joined.set(part, used);
    used += count;
  }
  return used < size ? joined.fill(0, used) : joined;
}
