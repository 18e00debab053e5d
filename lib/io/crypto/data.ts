// Bytes on their way in and out: what the API takes as data, and how it gives results.

import { FastBuffer, fromStringUnpooled } from '../../core/buffer/allocate';
import { Encoding, findEncoding, toEncoding } from '../../core/buffer/encoding';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import type { AnyFunction } from '../../core/errors/validate';
import { isAnyArrayBuffer } from '../../core/util/types';
import { decode } from '../../native/buffer';
import type { Bytes, Done } from '../../native/common';

export type Fields = Record<string, unknown>;

export const VIEW_TYPES = ['Buffer', 'TypedArray', 'DataView'];
export const BYTE_TYPES = ['ArrayBuffer', ...VIEW_TYPES];
export const MAX_INT32 = 2 ** 31 - 1;

export function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || isAnyArrayBuffer(value);
}

/** Shares the memory. */
export function asBuffer(bytes: Bytes): Buffer {
  return ArrayBuffer.isView(bytes)
    ? new FastBuffer(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new FastBuffer(bytes);
}

/** Text gets memory of its own: a secret must stay out of the pool that other Buffers share. */
export function toBytes(value: unknown, name: string, encoding?: unknown): Bytes {
  if (isBytes(value)) return value;
  if (typeof value !== 'string') throw ERR_INVALID_ARG_TYPE(name, ['string', ...BYTE_TYPES], value);
  const named = typeof encoding === 'string' && encoding !== '' && encoding !== 'buffer';
  return fromStringUnpooled(value, named ? toEncoding(encoding) : Encoding.Utf8);
}

/** For a native function that copies its input, and so can take a string. */
export function toBytesOrText(value: unknown, name: string): Bytes | string {
  return typeof value === 'string' ? value : toBytes(value, name);
}

/** Checks the arguments of an update() method, and returns the encoding of `data`. */
export function inputEncoding(data: unknown, encoding: unknown): Encoding {
  if (typeof data !== 'string') {
    if (!ArrayBuffer.isView(data)) throw ERR_INVALID_ARG_TYPE('data', ['string', ...VIEW_TYPES], data);
    return Encoding.Utf8;
  }
  const found = typeof encoding === 'string' ? findEncoding(encoding) : undefined;
  if (found === Encoding.Hex && data.length % 2 !== 0)
    throw ERR_INVALID_ARG_VALUE('encoding', encoding, `is invalid for data of length ${data.length}`);
  return found ?? Encoding.Utf8;
}

/** A Buffer unless an encoding is named. */
export function toOutput(bytes: Bytes, encoding: unknown): Buffer | string {
  if (!encoding || encoding === 'buffer') return asBuffer(bytes);
  return decode(bytes, 0, bytes.byteLength, toEncoding(encoding));
}

/** Adapts a user's callback to a native one, whose result goes through `convert`. */
export function converting<T>(callback: AnyFunction, convert: (result: T) => unknown): Done<T> {
  return (error, result) => (error ? callback(error) : callback(null, convert(result)));
}

export function bigintToBytes(value: bigint): Buffer {
  const hex = value.toString(16);
  return fromStringUnpooled(hex.length % 2 === 0 ? hex : `0${hex}`, Encoding.Hex);
}

export function bytesToBigint(bytes: Bytes): bigint {
  return BigInt(`0x0${toOutput(bytes, 'hex')}`);
}
