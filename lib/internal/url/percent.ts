import * as native from '../../native/url';

/** text::PercentSet has the same list. */
export const enum PercentSet {
  Form,
  FilePath,
}

/** Decodes a name or value of a form. */
export function decodeField(field: string): string {
  return field.includes('%') || field.includes('+') ? native.percentDecode(field, true) : field;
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
