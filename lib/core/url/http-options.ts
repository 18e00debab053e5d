import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import type { URL } from './url';

export interface HttpOptions {
  protocol: string;
  hostname: string;
  hash: string;
  search: string;
  pathname: string;
  path: string;
  href: string;
  port?: number;
  auth?: string;
}

/** Keeps any properties that were added to the URL. */
export function urlToHttpOptions(url: Omit<URL, 'searchParams' | symbol>): HttpOptions {
  if (typeof url !== 'object' || url === null) throw ERR_INVALID_ARG_TYPE('url', 'object', url);
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const options: HttpOptions = Object.assign(Object.create(null), url, {
    protocol,
    hostname: hostname?.startsWith('[') ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname ?? ''}${search ?? ''}`,
    href,
  });
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}
