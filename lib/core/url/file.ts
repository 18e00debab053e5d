// Between file: URLs and paths.

import * as native from '../../native/url';
import { FastBuffer } from '../buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../errors/common';
import { checkString } from '../errors/validate';
import { posix as path } from '../path/posix';
import { ERR_INVALID_FILE_URL_HOST, ERR_INVALID_FILE_URL_PATH, ERR_INVALID_URL_SCHEME } from './errors';
import { PercentSet } from './percent';
import { URL } from './url';

type Options = { windows?: boolean } | null;

/** True for a URL from any implementation, but not for what url.parse() returns. */
export function isURL(value: unknown): value is URL {
  const url = value as Record<string, unknown> | null | undefined;
  return Boolean(url?.href && url.protocol && url.auth === undefined && url.path === undefined);
}

function toFileURL(value: unknown): URL {
  const url = typeof value === 'string' ? new URL(value) : value;
  if (!isURL(url)) throw ERR_INVALID_ARG_TYPE('path', ['string', 'URL'], value);
  if (url.protocol !== 'file:') throw ERR_INVALID_URL_SCHEME('file');
  return url;
}

/** The path, still percent-encoded. */
function encodedPath(url: URL, windows: boolean | undefined): string {
  const { hostname, pathname } = url;
  if (!windows) {
    if (hostname !== '') throw ERR_INVALID_FILE_URL_HOST();
    return pathname;
  }
  const backslashed = pathname.replaceAll('/', '\\');
  if (hostname !== '') return `\\\\${native.idnaToUnicode(hostname)}${backslashed}`;
  if (!/^\/[a-z]:/i.test(native.percentDecode(pathname, false)))
    throw ERR_INVALID_FILE_URL_PATH('must be absolute', url);
  return backslashed.slice(1);
}

export function fileURLToPath(value: unknown, options: Options | undefined = undefined): string {
  const url = toFileURL(value);
  const windows = options?.windows;
  if ((windows ? /%2f|%5c/i : /%2f/i).test(url.pathname)) {
    throw ERR_INVALID_FILE_URL_PATH(`must not include encoded ${windows ? '\\ or /' : '/'} characters`, url);
  }
  const encoded = encodedPath(url, windows);
  return encoded.includes('%') ? decodeURIComponent(encoded) : encoded;
}

export function fileURLToPathBuffer(value: unknown, options: Options | undefined = undefined): Buffer {
  return new FastBuffer(native.percentDecodeBytes(encodedPath(toFileURL(value), options?.windows), false));
}

export function toPathIfFileURL<T>(value: T): Exclude<T, URL | import('node:url').URL> | string {
  return isURL(value) ? fileURLToPath(value) : (value as Exclude<T, URL | import('node:url').URL>);
}

function fileURL(host: string, absolute: string): URL {
  return new URL(`file://${host}${native.percentEncode(absolute, PercentSet.FilePath)}`);
}

function windowsPathToURL(given: string): URL {
  const plain = given.replace(/^\\\\\?\\UNC\\/, '\\\\').replace(/^\\\\\?\\/, '');
  if (plain.startsWith('\\\\')) {
    const hostEnd = plain.indexOf('\\', 2);
    if (hostEnd === -1) throw ERR_INVALID_ARG_VALUE('path', given, 'Missing UNC resource path');
    if (hostEnd === 2) throw ERR_INVALID_ARG_VALUE('path', given, 'Empty UNC servername');
    return fileURL(
      native.percentEncode(plain.slice(2, hostEnd), PercentSet.FilePath),
      plain.slice(hostEnd).replaceAll('\\', '/'),
    );
  }
  const absolute = path.win32.resolve(plain).replaceAll('\\', '/').replace(/^\/?/, '/');
  return fileURL('', /[\\/]$/.test(plain) && !absolute.endsWith('/') ? `${absolute}/` : absolute);
}

export function pathToFileURL(given: string, options?: Options): URL {
  checkString(given, 'path');
  if (options?.windows) return windowsPathToURL(given);
  const absolute = path.resolve(given);
  return fileURL('', given.endsWith('/') && absolute !== '/' ? `${absolute}/` : absolute);
}
