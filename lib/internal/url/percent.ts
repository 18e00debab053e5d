import * as native from '../../native/url';

/** text::PercentSet has the same list. */
export const enum PercentSet {
  Form,
  FilePath,
}

const PERCENT = 0x25;
const PLUS = 0x2b;

/** Decodes a name or value of a form. */
export function decodeField(field: string): string {
  for (let i = 0; i < field.length; i++) {
    const code = field.charCodeAt(i);
    if (code === PERCENT || code === PLUS) return native.percentDecode(field, true);
  }
  return field;
}

/** Whether no URL escapes any of it. For short text, this measures faster than asking C++. */
export function isShortAlphanumeric(text: string): boolean {
  if (text.length > 16) return false;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (((code | 0x20) - 0x61) >>> 0 >= 26 && (code - 0x30) >>> 0 >= 10) return false;
  }
  return true;
}

export function encodeField(field: string): string {
  return isShortAlphanumeric(field) ? field : native.percentEncode(field, PercentSet.Form);
}

/**
 * Calls `take` with the raw name and value of each of the first `limit` pairs, where empty ones
 * count but are skipped. V8 slices a string for less than it costs C++ to make one.
 */
export function splitPairs(
  query: string,
  separator: string,
  equals: string,
  limit: number,
  take: (name: string, value: string) => void,
): void {
  // Found once and reused, so that pairs without one do not each search to the end.
  let nextEquals = query.indexOf(equals);
  for (let start = 0, count = 0; start < query.length && count < limit; count++) {
    let end = separator === '' ? -1 : query.indexOf(separator, start);
    if (end === -1) end = query.length;
    if (nextEquals !== -1 && nextEquals < start) nextEquals = query.indexOf(equals, start);
    if (nextEquals !== -1 && nextEquals + equals.length <= end)
      take(query.slice(start, nextEquals), query.slice(nextEquals + equals.length, end));
    else if (end > start) take(query.slice(start, end), '');
    start = end + separator.length;
  }
}
