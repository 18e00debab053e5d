import * as native from '../../native/url';
import { PercentSet } from '../../native/url';

export { PercentSet };

const PERCENT = 0x25;
const PLUS = 0x2b;
const SPACE = 0x20;

// Up to this length, loops over ASCII measure faster than a call into C++.
const SHORT = 64;

const HEX_DIGITS = Int8Array.from({ length: 0x80 }, (_, code) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(code).toLowerCase()),
);

/** What the two digits at `at` stand for, if that is ASCII. Otherwise negative. */
function escapedAscii(text: string, at: number): number {
  if (at + 2 > text.length) return -1;
  const high = text.charCodeAt(at) - 0x30;
  const low = text.charCodeAt(at + 1);
  return high >= 0 && high < 8 && low < 0x80 ? (high << 4) | HEX_DIGITS[low] : -1;
}

/** Decodes a name or value of a form. */
export function decodeField(field: string): string {
  let decoded = '';
  let copied = 0;
  for (let i = 0; i < field.length; i++) {
    const code = field.charCodeAt(i);
    if (code !== PERCENT && code !== PLUS) continue;
    const meant = code === PLUS ? SPACE : escapedAscii(field, i + 1);
    if (meant < 0 || field.length > SHORT) return native.percentDecode(field, true);
    decoded += field.slice(copied, i) + String.fromCharCode(meant);
    if (code === PERCENT) i += 2;
    copied = i + 1;
  }
  return copied === 0 ? field : decoded + field.slice(copied);
}

/** Remembers what `encode` makes of each ASCII character. */
export function withAsciiTable(encode: (text: string) => string): (text: string) => string {
  // '' for a character that stands for itself.
  const escapes = Array.from({ length: 0x80 }, (_, code) => {
    const char = String.fromCharCode(code);
    return encode(char) === char ? '' : encode(char);
  });
  const isEscaped = Uint8Array.from(escapes, (escaped) => escaped.length);
  return (text) => {
    if (text.length > SHORT) return encode(text);
    let encoded = '';
    let copied = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) return encode(text);
      if (isEscaped[code] === 0) continue;
      encoded += text.slice(copied, i) + escapes[code];
      copied = i + 1;
    }
    return copied === 0 ? text : encoded + text.slice(copied);
  };
}

export const encodeField = withAsciiTable((field) => native.percentEncode(field, PercentSet.Form));

/** The first `part` at or after `start`, or the length if there is none. `known` is an earlier answer. */
function nextOf(query: string, part: string, start: number, known = -1): number {
  if (known >= start) return known;
  const found = query.indexOf(part, start);
  return found === -1 ? query.length : found;
}

/**
 * Calls `take` with the raw name and value of each of the first `limit` pairs, where empty ones count but are
 * skipped, and with whether decodeField() could change them. V8 slices a string for less than it costs C++ to make one.
 */
export function splitPairs(
  query: string,
  separator: string,
  equals: string,
  limit: number,
  take: (name: string, value: string, isEscaped: boolean) => void,
): void {
  // Each is kept until it is passed, so that pairs without one do not each search to the end.
  let nextEquals = -1;
  let nextPercent = -1;
  let nextPlus = -1;
  for (let start = 0, count = 0; start < query.length && count < limit; count++) {
    const end = separator === '' ? query.length : nextOf(query, separator, start);
    nextEquals = nextOf(query, equals, start, nextEquals);
    nextPercent = nextOf(query, '%', start, nextPercent);
    nextPlus = nextOf(query, '+', start, nextPlus);
    const isEscaped = nextPercent < end || nextPlus < end;
    if (nextEquals + equals.length <= end)
      take(query.slice(start, nextEquals), query.slice(nextEquals + equals.length, end), isEscaped);
    else if (end > start) take(query.slice(start, end), '', isEscaped);
    start = end + separator.length;
  }
}
