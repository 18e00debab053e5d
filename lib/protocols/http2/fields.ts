// Header blocks, to and from the one string that crosses into native code: far cheaper than a list.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkArray } from '../../core/errors/validate';
import type { Fields } from '../../native/http2';
import { ERR_INVALID_CHAR } from '../http/errors';
import { validateHeaderName } from '../http/outgoing-fields';
import { words } from './constants';
import {
  ERR_HTTP2_HEADER_SINGLE_VALUE,
  ERR_HTTP2_INVALID_CONNECTION_HEADERS,
  ERR_HTTP2_INVALID_PSEUDOHEADER,
} from './errors';
import { checkHeaders } from './options';
import { sensitiveHeaders } from './symbols';

export type Headers = Record<string, unknown> & { [sensitiveHeaders]?: string[] };
export type RawHeaders = unknown[] & { [sensitiveHeaders]?: string[] };

/** Which pseudo-headers a block may hold. */
export const REQUEST_PSEUDO = words(':method :authority :scheme :path :protocol');
export const RESPONSE_PSEUDO = [':status'];

const SINGLE_VALUED = new Set(
  words(`:status :method :authority :scheme :path :protocol access-control-allow-credentials access-control-max-age
  access-control-request-method age authorization content-encoding content-language content-length content-location
  content-md5 content-range content-type date dnt etag expires from host if-match if-modified-since if-none-match
  if-range if-unmodified-since last-modified location max-forwards proxy-authorization range referer retry-after tk
  upgrade-insecure-requests user-agent x-content-type-options`),
);
const HTTP1_ONLY = new Set(words('connection upgrade http2-settings transfer-encoding keep-alive proxy-connection te'));
const UNSENDABLE = /[\0\n\r\u0100-\uffff]/;
const ENDS_VALUE = /[\0\n\r]/;

/** Throws for what would end the value early in a proxy. Text that is not Latin-1 is left out, as in Node. */
export function isSendable(name: string, value: string): boolean {
  if (!UNSENDABLE.test(value)) return true;
  if (ENDS_VALUE.test(value)) throw ERR_INVALID_CHAR('header content', name);
  return false;
}

/** A checked name. The same few are sent over and over, so they are remembered. */
class Name {
  readonly key: string;
  readonly isPseudo: boolean;
  readonly isSingle: boolean;
  readonly isHttp1Only: boolean;
  /** The last block that held it. */
  block = 0;

  constructor(key: string) {
    this.key = key;
    this.isPseudo = key[0] === ':';
    if (!this.isPseudo) validateHeaderName(key);
    this.isSingle = SINGLE_VALUED.has(key);
    this.isHttp1Only = HTTP1_ONLY.has(key);
  }
}

const MOST_NAMES_KEPT = 512;
const names = new Map<string, Name>();
let blockCount = 0;

function nameOf(text: string): Name {
  let name = names.get(text);
  if (name !== undefined) return name;
  const key = text.toLowerCase();
  name = names.get(key) ?? new Name(key);
  if (names.size < MOST_NAMES_KEPT || name.isSingle) names.set(key, name);
  if (names.size < MOST_NAMES_KEPT) names.set(text, name);
  return name;
}

/** An object with no prototype that, unlike one from Object.create(null), starts with a hidden class. */
export function emptyHeaders(): Headers {
  return Object.setPrototypeOf({}, null);
}

/** A copy of the headers that a script gave, which defaults can be added to. */
export class HeaderBlock {
  /** The fields as an object, as `sentHeaders` shows them. */
  readonly headers: Headers;
  /** Set if the script gave a list, whose order is kept. */
  private readonly raw: unknown[] | undefined;

  constructor(given: Headers | RawHeaders | undefined) {
    checkHeaders(given);
    this.raw = Array.isArray(given) ? [...given] : undefined;
    this.headers = Array.isArray(given) ? groupRaw(given) : Object.assign(emptyHeaders(), given);
  }

  encode(allowedPseudo: readonly string[], strict: boolean): Fields {
    const { headers, raw } = this;
    const encoder = new Encoder(allowedPseudo, strict, headers[sensitiveHeaders]);
    const listed = raw && new Set<string>();
    for (let i = 0; raw && i < raw.length; i += 2) {
      const name = `${raw[i]}`;
      if (name[0] === ':') continue;
      listed?.add(name);
      encoder.add(name, raw[i + 1]);
    }
    for (const name in headers) if (!listed?.has(name)) encoder.add(name, headers[name]);
    return encoder.pseudo + encoder.regular;
  }

  has(key: string): boolean {
    if (this.headers[key] != null) return true;
    for (const name in this.headers)
      if (name.length === key.length && name.toLowerCase() === key && this.headers[name] != null) return true;
    return false;
  }
}

function groupRaw(raw: RawHeaders): Headers {
  if (raw.length % 2 !== 0) throw ERR_INVALID_ARG_VALUE('headers', raw);
  const headers = emptyHeaders();
  for (let i = 0; i < raw.length; i += 2) {
    const name = `${raw[i]}`;
    headers[name] = name in headers ? [headers[name], raw[i + 1]].flat() : raw[i + 1];
  }
  if (raw[sensitiveHeaders]) headers[sensitiveHeaders] = raw[sensitiveHeaders];
  return headers;
}

class Encoder {
  pseudo = '';
  regular = '';
  private readonly block = ++blockCount;
  private readonly sensitive: string[] | undefined;

  constructor(
    private readonly allowedPseudo: readonly string[],
    private readonly strict: boolean,
    sensitive: string[] | undefined,
  ) {
    if (sensitive !== undefined) checkArray(sensitive, 'headers[http2.sensitiveHeaders]');
    this.sensitive = sensitive?.map((name) => name.toLowerCase());
  }

  add(text: string, value: unknown): void {
    if (value === undefined || text === '') return;
    if (Array.isArray(value)) {
      for (const item of value) this.add(text, String(item));
      return;
    }
    const name = nameOf(text);
    const { key } = name;
    if (name.isSingle && name.block === this.block && (this.strict || name.isPseudo))
      throw ERR_HTTP2_HEADER_SINGLE_VALUE(key);
    name.block = this.block;
    if (name.isPseudo && !this.allowedPseudo.includes(key)) throw ERR_HTTP2_INVALID_PSEUDOHEADER(key);
    if (name.isHttp1Only && !(key === 'te' && value === 'trailers')) throw ERR_HTTP2_INVALID_CONNECTION_HEADERS(key);
    const content = `${value}`;
    if (typeof value !== 'number' && !isSendable(key, content)) return;
    const lines = `${this.sensitive?.includes(key) ? '\r' : ''}${key}\n${content}\n`;
    if (name.isPseudo) this.pseudo += lines;
    else this.regular += lines;
  }
}

/** Splits what the Headers event carries. `raw` is names and values in turn. */
export function decodeFields(text: string, sensitiveCount: number): { headers: Headers; raw: string[] } {
  const raw = text.split('\n');
  raw.pop();
  const sensitive = sensitiveCount > 0 ? raw.splice(-sensitiveCount) : [];
  const headers = emptyHeaders();
  for (let i = 0; i < raw.length; i += 2) {
    const key = raw[i];
    const value = raw[i + 1];
    const known = headers[key];
    if (known === undefined) headers[key] = key === ':status' ? Number(value) : key === 'set-cookie' ? [value] : value;
    else if (Array.isArray(known)) known.push(value);
    else if (!SINGLE_VALUED.has(key)) headers[key] = `${known}${key === 'cookie' ? '; ' : ', '}${value}`;
  }
  headers[sensitiveHeaders] = sensitive;
  return { headers, raw };
}
