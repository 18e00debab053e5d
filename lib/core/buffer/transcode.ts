import * as native from '../../native/buffer';
import { fromString } from './allocate';
import { checkUint8Array } from './checks';
import { Encoding, normalizeEncoding, toEncoding } from './encoding';

function characterEncoding(name: unknown): Encoding {
  const known = normalizeEncoding(name);
  if (known && toEncoding(known) <= Encoding.Utf16le) return toEncoding(known);
  const code = 'U_ILLEGAL_ARGUMENT_ERROR';
  throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
}

/** A character that the target lacks becomes "?". */
export function transcode(source: unknown, fromEncoding: string, toEncoding: string): Buffer {
  checkUint8Array(source, 'source');
  const from = characterEncoding(fromEncoding);
  const to = characterEncoding(toEncoding);
  const text = native.decode(source, 0, source.length, from === Encoding.Ascii ? Encoding.Latin1 : from);
  if (to === Encoding.Ascii) return fromString(text.replace(/\P{ASCII}/gu, '?'), to);
  return fromString(to === Encoding.Latin1 ? text.replace(/[\u{100}-\u{10ffff}]/gu, '?') : text, to);
}
