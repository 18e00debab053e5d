// Writes a piece of a component as the URL parser would. Each function throws if no URL could have the piece.

import { URL } from '../url';
import { invalidPattern } from './tokens';

export const DEFAULT_PORTS = new Map([
  ['ftp', '21'],
  ['file', ''],
  ['http', '80'],
  ['https', '443'],
  ['ws', '80'],
  ['wss', '443'],
]);

function refuse(component: string, text: string): never {
  throw invalidPattern(`"${text}" is not a valid ${component}`);
}

type Settable = 'username' | 'password' | 'hostname' | 'pathname' | 'search' | 'hash';

function throughSetter(component: Settable, text: string, start = 'https://first.invalid/'): string {
  const url = new URL(start);
  url[component] = text;
  return url[component];
}

const withoutBreaks = (text: string) => text.replace(/[\t\n\r]/g, '');

export function protocol(text: string): string {
  return text && (URL.parse(`${text}://first.invalid/`)?.protocol.slice(0, -1) ?? refuse('protocol', text));
}

export const username = (text: string) => throughSetter('username', text);
export const password = (text: string) => throughSetter('password', text);
export const search = (text: string) => throughSetter('search', `?${text}`).slice(1);
export const hash = (text: string) => throughSetter('hash', `#${text}`).slice(1);

export function hostname(text: string): string {
  if (!text) return text;
  // A setter ignores what is not valid, which leaves two different URLs different.
  const written = throughSetter('hostname', text);
  return written === throughSetter('hostname', text, 'https://second.invalid/') ? written : refuse('hostname', text);
}

export function ipv6Hostname(text: string): string {
  return /^[\da-f[\]:]*$/i.test(text) ? text.toLowerCase() : refuse('IPv6 address', text);
}

export function port(text: string, scheme = ''): string {
  if (!text) return text;
  const number = Number(/^\d+/.exec(withoutBreaks(text))?.[0]);
  if (!(number <= 65535)) refuse('port', text);
  return `${number}` === DEFAULT_PORTS.get(scheme) ? '' : `${number}`;
}

export function pathname(text: string): string {
  if (!text) return text;
  // The dash keeps a piece such as "./x" from being taken for a whole segment.
  return text[0] === '/' ? throughSetter('pathname', text) : throughSetter('pathname', `/-${text}`).slice(2);
}

export function opaquePathname(text: string): string {
  return withoutBreaks(text)
    .replace(/[?#].*/s, '')
    .replace(/[^ -~]+/gu, encodeURIComponent);
}
