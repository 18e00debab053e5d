import * as native from '../../native/url';
import { Part } from '../../native/url';
import { refuseCloning } from '../classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../classes/web-interface';
import { ERR_MISSING_ARGS } from '../errors/common';
import { ERR_INVALID_URL } from './errors';
import { bindParams, fieldsOf, serializeFields, URLSearchParams } from './search-params';

// Each native call leaves the offsets of its URL here.
const offsets = new Int32Array(new ArrayBuffer(32));
const ABSENT = -1;

// As a base, tells the constructor that its input is what parseHref() has just returned.
const PARSED = Symbol('parsed');

const TUPLE_ORIGINS = new Set(['http:', 'https:', 'ws:', 'wss:', 'ftp:']);
const SHOWN = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'searchParams',
  'hash',
] as const;

// A server resolves each request's path against the same base, which need not be parsed each time.
let lastBase: string | undefined;
let lastRoot: string | undefined;

/** What comes before the path, for a repeated http(s) base. Otherwise ''. */
function rootOf(base: string): string {
  if (base !== lastBase) {
    lastBase = base;
    lastRoot = undefined;
    return '';
  }
  if (lastRoot === undefined) {
    const href = native.parse(offsets, base) ?? '';
    lastRoot = /^https?:/.test(href) ? href.slice(0, offsets[5]) : '';
  }
  return lastRoot;
}

function parseHref(input: string, base?: string): string | undefined {
  if (base === undefined) return native.parse(offsets, input);
  // Of a whole URL's base, it matters only that it is valid.
  if (/^https?:\/\//.test(input) && rootOf(base) !== '') return native.parse(offsets, input);
  // The parser drops tabs and newlines, so one of those could hide a second slash.
  const root = /^\/(?![/\\\t\n\r])/.test(input) ? rootOf(base) : '';
  return root === '' ? native.resolve(offsets, input, base) : native.parse(offsets, root + input);
}

function hrefOrThrow(input: string, base?: string): string {
  const href = parseHref(input, base);
  if (href === undefined) throw ERR_INVALID_URL(input, base);
  return href;
}

const optionalString = (value: unknown) => (value === undefined ? value : `${value}`);

export class URL {
  #href = '';
  #protocolEnd = 0;
  #usernameEnd = 0;
  // At the "@", if there is one.
  #hostStart = 0;
  #hostEnd = 0;
  #port = 0;
  #pathStart = 0;
  #searchStart = 0;
  #hashStart = 0;
  #params: URLSearchParams | undefined;
  // The href takes changes to the params when it is next read, so that many cost no more than one.
  #paramsChanged = false;

  constructor(input: unknown, base: unknown = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    this.#adopt(base === PARSED ? (input as string) : hrefOrThrow(`${input}`, optionalString(base)));
  }

  static parse(input: unknown, base: unknown = undefined): URL | null {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    const href = parseHref(`${input}`, optionalString(base));
    return href === undefined ? null : new URL(href, PARSED);
  }

  static canParse(input: unknown, base: unknown = undefined): boolean {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    return parseHref(`${input}`, optionalString(base)) !== undefined;
  }

  static createObjectURL(blob: unknown): string {
    return require(import('./object-urls')).createObjectURL(blob);
  }

  static revokeObjectURL(url: unknown): void {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    require(import('./object-urls')).revokeObjectURL(`${url}`);
  }

  #adopt(href: string): void {
    this.#href = href;
    this.#protocolEnd = offsets[0];
    this.#usernameEnd = offsets[1];
    this.#hostStart = offsets[2];
    this.#hostEnd = offsets[3];
    this.#port = offsets[4];
    this.#pathStart = offsets[5];
    this.#hashStart = offsets[7] === ABSENT ? href.length : offsets[7];
    this.#searchStart = offsets[6] === ABSENT ? this.#hashStart : offsets[6];
  }

  static #set(url: URL, part: Part, value: string): void {
    const changed = native.setPart(offsets, url.#href, part, value);
    if (changed !== undefined) url.#adopt(changed);
  }

  #currentHref(): string {
    if (this.#paramsChanged) {
      this.#paramsChanged = false;
      URL.#set(this, Part.Search, serializeFields(fieldsOf(this.#params)));
    }
    return this.#href;
  }

  #currentSearch(): string {
    const search = this.#currentHref().slice(this.#searchStart, this.#hashStart);
    return search === '?' ? '' : search;
  }

  #refreshParams(): void {
    this.#paramsChanged = false;
    if (this.#params) bindParams(this.#params, this.#currentSearch());
  }

  static #hostUpTo(url: URL, end: number): string {
    const start = url.#hostStart;
    if (start === url.#hostEnd) return '';
    return url.#href.slice(url.#href[start] === '@' ? start + 1 : start, end);
  }

  toString(): string {
    return this.#currentHref();
  }

  get href(): string {
    return this.#currentHref();
  }
  set href(value: string) {
    const params = this.#params;
    this.#adopt(hrefOrThrow(`${value}`));
    if (params) this.#refreshParams();
  }

  get origin(): string {
    const href = this.#href;
    const protocol = href.slice(0, this.#protocolEnd);
    if (TUPLE_ORIGINS.has(protocol)) return `${protocol}//${URL.#hostUpTo(this, this.#pathStart)}`;
    const inner = protocol === 'blob:' ? URL.parse(href.slice(this.#pathStart, this.#searchStart)) : null;
    return inner?.protocol === 'http:' || inner?.protocol === 'https:' ? inner.origin : 'null';
  }

  get protocol(): string {
    return this.#href.slice(0, this.#protocolEnd);
  }
  set protocol(value: string) {
    URL.#set(this, Part.Protocol, `${value}`);
  }

  get username(): string {
    return this.#href.slice(this.#protocolEnd + 2, this.#usernameEnd);
  }
  set username(value: string) {
    URL.#set(this, Part.Username, `${value}`);
  }

  get password(): string {
    return this.#href.slice(this.#usernameEnd + 1, this.#hostStart);
  }
  set password(value: string) {
    URL.#set(this, Part.Password, `${value}`);
  }

  get host(): string {
    return URL.#hostUpTo(this, this.#pathStart);
  }
  set host(value: string) {
    URL.#set(this, Part.Host, `${value}`);
  }

  get hostname(): string {
    return URL.#hostUpTo(this, this.#hostEnd);
  }
  set hostname(value: string) {
    URL.#set(this, Part.Hostname, `${value}`);
  }

  get port(): string {
    return this.#port === ABSENT ? '' : `${this.#port}`;
  }
  set port(value: string) {
    URL.#set(this, Part.Port, `${value}`);
  }

  get pathname(): string {
    return this.#href.slice(this.#pathStart, this.#searchStart);
  }
  set pathname(value: string) {
    URL.#set(this, Part.Pathname, `${value}`);
  }

  get search(): string {
    return this.#currentSearch();
  }
  set search(value: string) {
    URL.#set(this, Part.Search, `${value}`);
    this.#refreshParams();
  }

  get searchParams(): URLSearchParams {
    this.#params ??= bindParams(new URLSearchParams(), this.#currentSearch(), () => {
      this.#paramsChanged = true;
    });
    return this.#params;
  }

  get hash(): string {
    const hash = this.#href.slice(this.#hashStart);
    return hash === '#' ? '' : hash;
  }
  set hash(value: string) {
    URL.#set(this, Part.Hash, `${value}`);
  }

  toJSON(): string {
    return this.#currentHref();
  }

  [kInspect](depth: number, options?: InspectOptions): string | this {
    if (depth < 0) return this;
    const parts = Object.fromEntries(SHOWN.map((name) => [name, this[name]]));
    return `${this.constructor.name} ${inspectInner(parts, { ...options, depth: depth + 1 })}`;
  }
}
exposeInterface(URL, 'URL');
for (const name of ['parse', 'canParse', 'createObjectURL', 'revokeObjectURL'])
  Object.defineProperty(URL, name, { enumerable: true });
refuseCloning(URL);
