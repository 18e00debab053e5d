// Strings to bytes. For a few ASCII characters, a loop here measures faster than the call into C++.

import * as native from '../../native/buffer';
import { Encoding } from './encoding';

const SHORT = 16;

export function encodedLength(text: string, encoding: Encoding): number {
  const { length } = text;
  if (encoding === Encoding.Latin1) return length;
  if (length <= SHORT && encoding === Encoding.Utf8) {
    let seen = 0;
    for (let i = 0; i < length; i++) seen |= text.charCodeAt(i);
    if (seen < 0x80) return length;
  }
  return native.byteLength(text, encoding);
}

/** Returns the count of bytes written. */
export function encode(into: Uint8Array, start: number, end: number, text: string, encoding: Encoding): number {
  const { length } = text;
  if (length <= SHORT && encoding <= Encoding.Ascii && start + length <= Math.min(end, into.length)) {
    let i = 0;
    for (; i < length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) break;
      into[start + i] = code;
    }
    if (i === length) return length;
  }
  const written = native.tryWrite(into, start, end, text, encoding);
  return written >= 0 ? written : native.write(into, start, end, text, encoding);
}
