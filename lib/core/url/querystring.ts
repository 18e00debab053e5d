import * as native from '../../native/url';
import { FastBuffer } from '../buffer/buffer';
import { ERR_INVALID_URI } from './errors';
import { decodeField, splitPairs, withAsciiTable } from './percent';

type Convert = (text: string) => string;
export type ParsedQuery = Record<string, string | string[]>;

const DEFAULT_MAX_KEYS = 1000;

// A lone surrogate takes the next code unit as its other half, as it does in Node.
function pairSurrogates(text: string): string {
  return text.replace(/[\ud800-\udfff].?/gs, (pair) => {
    if (pair.length === 1) throw ERR_INVALID_URI();
    return String.fromCharCode(0xd800 | (pair.charCodeAt(0) & 0x3ff), 0xdc00 | (pair.charCodeAt(1) & 0x3ff));
  });
}

const encodeComponent = withAsciiTable((text) => encodeURIComponent(text.isWellFormed() ? text : pairSurrogates(text)));

function escapeText(value: unknown): string {
  return encodeComponent(typeof value === 'string' ? value : `${value}`);
}

function unescapeText(text: string, plusIsSpace?: boolean): string {
  return native.percentDecode(`${text}`, Boolean(plusIsSpace));
}

function unescapeBuffer(text: string, plusIsSpace?: boolean): Buffer {
  return new FastBuffer(native.percentDecodeBytes(text, Boolean(plusIsSpace)));
}

function primitiveText(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'bigint' || typeof value === 'boolean' || Number.isFinite(value) ? `${value}` : '';
}

function stringify(
  fields?: unknown,
  separator?: string | null,
  equals?: string | null,
  options?: { encodeURIComponent?: Convert },
): string {
  if (typeof fields !== 'object' || fields === null) return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : querystring.escape;
  const betweenPairs = separator ? String(separator) : '&';
  const afterName = equals ? String(equals) : '=';
  let query = '';
  for (const name of Object.keys(fields)) {
    const prefix = encode(name) + afterName;
    const value: unknown = (fields as Record<string, unknown>)[name];
    const isList = Array.isArray(value);
    for (let i = 0; i < (isList ? value.length : 1); i++) {
      if (query !== '') query += betweenPairs;
      query += prefix + encode(primitiveText(isList ? value[i] : value));
    }
  }
  return query;
}

function withCustomDecoder(decode: Convert): Convert {
  return (field) => {
    try {
      return field && decode(field.replaceAll('+', '%20'));
    } catch {
      return decodeField(field);
    }
  };
}

function parse(
  query?: unknown,
  separator?: string | null,
  equals?: string | null,
  options?: { maxKeys?: number; decodeURIComponent?: Convert },
): ParsedQuery {
  const parsed: ParsedQuery = Object.create(null);
  if (typeof query !== 'string') return parsed;
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const custom = typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : querystring.unescape;
  const decode = custom === unescapeText ? decodeField : withCustomDecoder(custom);
  splitPairs(
    query,
    separator ? String(separator) : '&',
    equals ? String(equals) : '=',
    maxKeys > 0 ? maxKeys : Infinity,
    (rawName, rawValue, isEscaped) => {
      const isRaw = !isEscaped && decode === decodeField;
      const name = isRaw ? rawName : decode(rawName);
      const value = isRaw ? rawValue : decode(rawValue);
      const earlier = parsed[name];
      if (earlier === undefined) parsed[name] = value;
      else if (Array.isArray(earlier)) earlier.push(value);
      else parsed[name] = [earlier, value];
    },
  );
  return parsed;
}

/** Scripts may replace `escape` and `unescape`, and the rest then use theirs. */
export const querystring = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};
