// Buffer's methods that read and write strings.

import * as native from '../../native/buffer';
import { checkInteger } from '../errors/validate';
import { toInteger } from './checks';
import { encode } from './codec';
import { Encoding, toEncoding } from './encoding';
import { ERR_BUFFER_OUT_OF_BOUNDS, indexOutOfRange, notAString } from './errors';

function writeText(bytes: Uint8Array, text: unknown, start: number, end: number, encoding: Encoding): number {
  if (typeof text !== 'string') throw notAString();
  return encode(bytes, start, end, text, encoding);
}

function clamp(position: unknown, length: number): number {
  return Math.min(Math.max(toInteger(position), 0), length);
}

const methods = {
  toString(this: Uint8Array, encoding?: string, start?: number, end?: number): string {
    const { length } = this;
    const from = start === undefined ? 0 : clamp(start, length);
    const to = end === undefined ? length : clamp(end, length);
    return from < to ? native.decode(this, from, to, toEncoding(encoding)) : '';
  },

  write(this: Uint8Array, text: string, offset?: number | string, length?: number | string, encoding?: string): number {
    const size = this.length;
    if (offset === undefined) return writeText(this, text, 0, size, Encoding.Utf8);
    if (typeof offset === 'string' && length === undefined)
      return writeText(this, text, 0, size, toEncoding(offset || undefined));
    checkInteger(offset, 'offset', 0, size);
    if (typeof length === 'string') return writeText(this, text, offset, size, toEncoding(length || undefined));
    if (length !== undefined) checkInteger(length, 'length', 0, size);
    return writeText(this, text, offset, offset + (length ?? size), toEncoding(encoding || undefined));
  },
};

function slicer(encoding: Encoding) {
  return function slice(this: Uint8Array, start?: number, end?: number): string {
    const from = toInteger(start);
    const to = end === undefined ? this.length : toInteger(end);
    if (from < 0 || to < 0 || to > this.length) throw indexOutOfRange();
    return native.decode(this, from, to, encoding);
  };
}

function writer(encoding: Encoding) {
  const refusesExcess = encoding <= Encoding.Ascii;
  return function write(this: Uint8Array, text: string, offset?: number, length?: number): number {
    const start = toInteger(offset);
    const room = this.length - start;
    if (start < 0 || room < 0) throw ERR_BUFFER_OUT_OF_BOUNDS('offset');
    const size = length === undefined ? room : toInteger(length);
    if (size < 0 || (refusesExcess && size > room)) throw ERR_BUFFER_OUT_OF_BOUNDS('length');
    return writeText(this, text, start, start + Math.min(size, room), encoding);
  };
}

export const textMethods: Record<string, unknown> = { ...methods, toLocaleString: methods.toString };

// Not documented, but packages call latin1Slice(), utf8Write() and the like.
for (const name of ['ascii', 'base64', 'base64url', 'latin1', 'hex', 'ucs2', 'utf8']) {
  textMethods[`${name}Slice`] = slicer(toEncoding(name));
  textMethods[`${name}Write`] = writer(toEncoding(name));
}
