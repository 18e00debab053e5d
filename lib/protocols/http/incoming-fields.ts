// Unpacks the fields of a received message (see http::Head), only when a script asks for them. Making
// these objects from C++ costs several times as much.

import { fieldNames } from '../../native/http';

export type Headers = Record<string, string | string[] | undefined>;

const KNOWN_NAMES = fieldNames();
const PREFIX_SIZE = 7;

// A repeat of one of these is dropped, unless `joinDuplicateHeaders` is set.
const SINGLE_VALUED = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since
  last-modified location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/),
);

function sizeAt(packed: string, at: number): number {
  return packed.charCodeAt(at) | (packed.charCodeAt(at + 1) << 8) | (packed.charCodeAt(at + 2) << 16);
}

function fieldEnd(packed: string, at: number): number {
  return at + PREFIX_SIZE + sizeAt(packed, at + 1) + sizeAt(packed, at + 4);
}

export function firstFields(packed: string, count: number): string {
  if (packed.length <= count * (PREFIX_SIZE + 1)) return packed;
  let at = 0;
  for (let left = count; left > 0 && at < packed.length; left--) at = fieldEnd(packed, at);
  return packed.slice(0, at);
}

/** Names and values in turn, as they came. */
export function unpackRaw(packed: string): string[] {
  const raw: string[] = [];
  for (let at = 0; at < packed.length; ) {
    const valueStart = at + PREFIX_SIZE + sizeAt(packed, at + 1);
    const end = fieldEnd(packed, at);
    raw.push(packed.slice(at + PREFIX_SIZE, valueStart), packed.slice(valueStart, end));
    at = end;
  }
  return raw;
}

/** The values of one name, joined. `key` is in lower case. */
export function findPacked(packed: string, key: string, separator: string): string | undefined {
  let found: string | undefined;
  for (let at = 0; at < packed.length; ) {
    const valueStart = at + PREFIX_SIZE + sizeAt(packed, at + 1);
    const end = valueStart + sizeAt(packed, at + 4);
    if (valueStart - at - PREFIX_SIZE === key.length) {
      const name = KNOWN_NAMES[packed.charCodeAt(at)] || packed.slice(at + PREFIX_SIZE, valueStart).toLowerCase();
      if (name === key) found = (found === undefined ? '' : found + separator) + packed.slice(valueStart, end);
    }
    at = end;
  }
  return found;
}

/** `key` is in lower case. */
export function mergeField(headers: Headers, key: string, value: string, joinDuplicates: boolean): void {
  const known = headers[key];
  if (key === 'set-cookie') {
    if (Array.isArray(known)) known.push(value);
    else headers[key] = [value];
  } else if (typeof known !== 'string') {
    headers[key] = value;
  } else if (joinDuplicates || !SINGLE_VALUED.has(key)) {
    headers[key] = `${known}${key === 'cookie' ? '; ' : ', '}${value}`;
  }
}

// A plain object, with room inside for more properties than `{}` has.
const RoomyObject = function () {} as unknown as new () => object;
RoomyObject.prototype = Object.prototype;

const SET_COOKIE = KNOWN_NAMES.indexOf('set-cookie');
// Spares each first use of a name the search for an earlier one.
const lastSeenIn = KNOWN_NAMES.map(() => 0);
let messageCount = 0;

export function unpackMerged(packed: string, joinDuplicates: boolean): Headers {
  const headers = new RoomyObject() as Headers;
  const message = ++messageCount;
  for (let at = 0; at < packed.length; ) {
    const id = packed.charCodeAt(at);
    const valueStart = at + PREFIX_SIZE + sizeAt(packed, at + 1);
    const end = valueStart + sizeAt(packed, at + 4);
    const key = id === 0 ? packed.slice(at + PREFIX_SIZE, valueStart).toLowerCase() : KNOWN_NAMES[id];
    const value = packed.slice(valueStart, end);
    if (id === 0 || id === SET_COOKIE || lastSeenIn[id] === message) mergeField(headers, key, value, joinDuplicates);
    else headers[key] = value;
    lastSeenIn[id] = message;

    at = end;
  }
  return headers;
}

export function groupByName(raw: readonly string[]): Record<string, string[]> {
  const groups: Record<string, string[]> = Object.create(null);
  for (let i = 0; i < raw.length; i += 2) {
    const key = raw[i].toLowerCase();
    groups[key] ??= [];
    groups[key].push(raw[i + 1]);
  }
  return groups;
}
