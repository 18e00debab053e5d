// url.parse(): lenient, and older than the URL standard. Its result is a dozen slices of the
// input, which V8 makes for less than C++ can.

import * as native from '../../native/url';
import { ERR_INVALID_ARG_VALUE } from '../errors/common';
import { ERR_INVALID_URL } from './errors';
import { formatParts, isSlashed, type UrlParts } from './legacy-format';
import { querystring } from './querystring';

const MAX_HOSTNAME_LENGTH = 255;
/** What a server sees on most requests: a path and a query, which are taken as they are. */
const REQUEST_TARGET = /^\/(?!\/\/)[^\s#@?]*(?:\?[^\s#]*)?$/;
/** And on most others, or from a client: an http(s) URL that is already as it would be formatted. */
const PLAIN_URL = /^(https?:)\/\/((?![^/]*xn--)([a-z\d.-]{1,255})(?::(\d+))?)(\/[\w!$%&()*+,./:;=?@~-]*)$/;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;

const percentEscape = (char: string) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
const isBlank = (code: number) => code <= 0x20 || code === 0xa0 || code === 0xfeff;

function indexOrEnd(text: string, pattern: RegExp): number {
  const index = text.search(pattern);
  return index === -1 ? text.length : index;
}

/** Trims, and reads backslashes before the query as slashes, as browsers do. */
function clean(input: string): string {
  let start = 0;
  let end = input.length;
  while (start < end && isBlank(input.charCodeAt(start))) start++;
  while (start < end && isBlank(input.charCodeAt(end - 1))) end--;
  const text = input.slice(start, end);
  return text.includes('\\') ? text.replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/')) : text;
}

/** Sets `hostname` and `port` from `host`. */
export function splitHost(url: UrlParts): void {
  const host = url.host ?? '';
  const colon = host.lastIndexOf(':');
  const hasPort = colon !== -1 && /^\d*$/.test(host.slice(colon + 1));
  if (hasPort && colon + 1 < host.length) url.port = host.slice(colon + 1);
  url.hostname = (hasPort ? host.slice(0, colon) : host) || url.hostname;
}

function normalizeHostname(given: string, bracketed: boolean, input: string): string {
  if (!bracketed && given.includes(':')) throw ERR_INVALID_ARG_VALUE('url', 'Invalid port in url', input);
  if (given === '' || given.length > MAX_HOSTNAME_LENGTH) return '';
  let name = given.toLowerCase();
  if (!bracketed && /[^ -~]|xn--/.test(name)) name = native.idnaToAscii(name);
  // Such a character, left or made by IDNA, would let the name pass for another host's.
  const forbidden = bracketed ? /[\0\t\n\r #%/<>?@\\^|]/ : /[\0\t\n\r #%/:<>?@[\\\]^|]/;
  if (name === '' || forbidden.test(name)) throw ERR_INVALID_URL(input);
  return name;
}

/** Returns what follows the authority. */
function readAuthority(url: UrlParts, text: string, input: string): string {
  const end = indexOrEnd(text, /[/?#]/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at !== -1) url.auth = decodeURIComponent(authority.slice(0, at));
  const host = authority.slice(at + 1);
  const hostEnd = indexOrEnd(host, /[ "%';<>\\^`{|}]/);
  const rest = host.slice(hostEnd) + text.slice(end);

  url.host = host.slice(0, hostEnd);
  splitHost(url);
  const given = url.hostname ?? '';
  const bracketed = given.startsWith('[') && given.endsWith(']');
  const name = normalizeHostname(given, bracketed, input);
  url.host = url.port ? `${name}:${url.port}` : name;
  url.hostname = bracketed ? name.slice(1, -1) : name;
  return bracketed && !rest.startsWith('/') ? `/${rest}` : rest;
}

function readTarget(url: UrlParts, target: string, parseQuery: boolean): void {
  const mark = target.indexOf('?');
  url.pathname = (mark === -1 ? target : target.slice(0, mark)) || null;
  url.search = mark === -1 ? null : target.slice(mark);
  const query = mark === -1 ? null : target.slice(mark + 1);
  url.query = parseQuery ? querystring.parse(query) : query;
  url.path = target || null;
}

export function parseInto(url: UrlParts, input: string, parseQuery: boolean, slashesDenoteHost: boolean): void {
  let rest = clean(input);
  if (!slashesDenoteHost && REQUEST_TARGET.test(rest)) {
    readTarget(url, rest, parseQuery);
    url.href = rest;
    return;
  }

  const plain = PLAIN_URL.exec(rest);
  if (plain) {
    url.protocol = plain[1];
    url.slashes = true;
    url.host = plain[2];
    url.hostname = plain[3];
    url.port = plain[4] ?? null;
    readTarget(url, plain[5], parseQuery);
    url.href = rest;
    return;
  }

  const protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  url.protocol = protocol;
  rest = rest.slice(protocol?.length);
  if (protocol !== 'javascript:') {
    if (rest.startsWith('//') && (protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      url.slashes = true;
      rest = readAuthority(url, rest.slice(2), input);
    } else if (protocol && !isSlashed(protocol)) {
      rest = readAuthority(url, rest, input);
    }
    rest = rest.replace(UNSAFE, percentEscape);
  }

  const hashStart = rest.indexOf('#');
  if (hashStart !== -1) {
    url.hash = rest.slice(hashStart);
    rest = rest.slice(0, hashStart);
  }
  const needsRoot = url.hostname && (rest === '' || rest[0] === '?') && isSlashed(protocol);
  readTarget(url, needsRoot ? `/${rest}` : rest, parseQuery);
  url.href = formatParts(url);
}
