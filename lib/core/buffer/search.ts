import * as native from '../../native/buffer';
import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkBytes } from '../errors/validate';
import { isUint8Array } from '../util/types';
import { fromString } from './allocate';
import { toInteger } from './checks';
import { Encoding, findEncoding, toEncoding } from './encoding';

function toNeedle(value: unknown, encoding: unknown): Uint8Array {
  if (typeof value === 'string') return fromString(value, toEncoding(encoding));
  if (isUint8Array(value)) return value;
  throw ERR_INVALID_ARG_TYPE('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
}

/** The arguments after `value` are `[offset[, end]][, encoding]`. */
function search(
  bytes: unknown,
  last: boolean,
  value: unknown,
  offset: unknown,
  end: unknown,
  encoding: unknown,
): number {
  checkBytes(bytes);
  if (typeof offset === 'string') return search(bytes, last, value, undefined, undefined, offset);
  if (typeof end === 'string') return search(bytes, last, value, offset, undefined, end);

  const length = bytes.byteLength;
  let limit = end === undefined ? length : Math.max(Math.min(toInteger(end), length), 0);
  let from = Math.trunc(offset as number);
  if (Number.isNaN(from)) from = last ? length : 0;
  else if (from < 0) from += length;
  const start = Math.max(Math.min(from, limit), 0);

  if (typeof value === 'number') {
    if (!last) return native.findByte(bytes, start, limit, value & 0xff, false);
    return from < 0 ? -1 : native.findByte(bytes, 0, Math.min(start + 1, limit), value & 0xff, true);
  }
  let needle = toNeedle(value, encoding);
  const wide = encoding !== undefined && findEncoding(encoding) === Encoding.Utf16le;
  if (needle.length === 0) return wide ? Math.min(start, limit - (limit % 2)) : start;
  if (wide) {
    if (needle.length < 2 || needle.length > limit) return -1;
    needle = needle.subarray(0, needle.length - (needle.length % 2));
    limit -= limit % 2;
  }
  if (!last) return native.find(bytes, wide ? start - (start % 2) : start, limit, needle, false, wide);
  return from < 0 ? -1 : native.find(bytes, 0, Math.min(start + needle.length, limit), needle, true, wide);
}

export function indexOf(this: unknown, value: unknown, offset: unknown, end: unknown, encoding: unknown): number {
  return search(this, false, value, offset, end, encoding);
}

export function lastIndexOf(this: unknown, value: unknown, offset: unknown, end: unknown, encoding: unknown): number {
  return search(this, true, value, offset, end, encoding);
}

export function includes(this: unknown, value: unknown, offset: unknown, end: unknown, encoding: unknown): boolean {
  return search(this, false, value, offset, end, encoding) !== -1;
}
