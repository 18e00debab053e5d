// The Url class and the functions around it, which came before the URL standard.

import * as native from '../../native/url';
import type { CallableClass } from '../classes/callable';
import { calledFromPackage } from '../errors/caller';
import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkObject, checkString } from '../errors/validate';
import { formatParts, type UrlParts } from './legacy-format';
import { parseInto, splitHost } from './legacy-parse';
import { resolveParts } from './legacy-resolve';
import { URL } from './url';

class UrlMembers implements UrlParts {
  protocol: UrlParts['protocol'] = null;
  slashes: UrlParts['slashes'] = null;
  auth: UrlParts['auth'] = null;
  host: UrlParts['host'] = null;
  port: UrlParts['port'] = null;
  hostname: UrlParts['hostname'] = null;
  hash: UrlParts['hash'] = null;
  search: UrlParts['search'] = null;
  query: UrlParts['query'] = null;
  pathname: UrlParts['pathname'] = null;
  path: UrlParts['path'] = null;
  href: UrlParts['href'] = null;

  parse(input: unknown, parseQueryString?: boolean, slashesDenoteHost?: boolean): this {
    checkString(input, 'url');
    parseInto(this, input, Boolean(parseQueryString), Boolean(slashesDenoteHost));
    return this;
  }

  format(): string {
    return formatParts(this);
  }

  resolve(relative: string | Url): string {
    return this.resolveObject(relative).format();
  }

  resolveObject(relative: string | Url): Url {
    const target = toUrl(relative, false, true);
    return new Url().parse(resolveParts(this, target), false, Boolean(this.slashes || target.slashes));
  }

  parseHost(): void {
    splitHost(this);
  }
}

export type Url = UrlMembers;
// Callable without `new`, for old subclasses. A plain `new Url()`, on every Express request, skips the copy.
export const Url = function Url(this: UrlMembers) {
  return new.target === Url ? new UrlMembers() : Object.assign(this, new UrlMembers());
} as unknown as CallableClass<UrlMembers, []>;
Url.prototype = Object.assign(UrlMembers.prototype, { constructor: Url });

function toUrl(url: unknown, parseQueryString?: boolean, slashesDenoteHost?: boolean): Url {
  return url instanceof Url ? url : new Url().parse(url, parseQueryString, slashesDenoteHost);
}

// Only the first call decides, as reading the stack costs more than parsing does.
let called = false;

export function parse(url: unknown, parseQueryString?: boolean, slashesDenoteHost?: boolean): Url {
  if (!called && !calledFromPackage()) {
    process.emitWarning(
      '`url.parse()` behavior is not standardized and prone to errors that have security implications. Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.',
      'DeprecationWarning',
      'DEP0169',
    );
  }
  called = true;
  return toUrl(url, parseQueryString, slashesDenoteHost);
}

export function resolve(from: string | Url, to: string | Url): string {
  return toUrl(from, false, true).resolve(to);
}

export function resolveObject(from: string | Url, to: string | Url): string | Url {
  return from ? toUrl(from, false, true).resolveObject(to) : to;
}

function formatStandard(url: URL, options: unknown): string {
  if (!options) return url.href;
  checkObject(options, 'options');
  const { auth, fragment, search, unicode } = options as Record<string, unknown>;
  const copy = new URL(url.href);
  if (!(auth ?? true)) copy.username = copy.password = '';
  if (!(fragment ?? true)) copy.hash = '';
  if (!(search ?? true)) copy.search = '';
  const { href, hostname, username, password } = copy;
  if (!unicode || hostname === '') return href;
  const start = href.indexOf(username || password ? '@' : '//');
  return href.slice(0, start) + href.slice(start).replace(hostname, () => native.idnaToUnicode(hostname));
}

export function format(url: unknown, options?: unknown): string {
  if (typeof url === 'string') return toUrl(url).format();
  if (typeof url !== 'object' || url === null) throw ERR_INVALID_ARG_TYPE('urlObject', ['Object', 'string'], url);
  return url instanceof URL ? formatStandard(url, options) : formatParts(url);
}
