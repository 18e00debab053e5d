import type * as NodePath from 'node:path';
import { checkString } from '../errors/validate';
import { defineLazyValue } from '../library/lazy';
import { nameFunctions } from './names';
import { collapse } from './segments';

type PathModule = typeof NodePath;

const SLASH = 0x2f;
const DOT = 0x2e;

// Most paths have no empty, "." or ".." segment, and are returned as they are. A regular expression that found one
// would overwrite the caller's RegExp.$1.
const mayBeUntidy = (path: string) => path.charCodeAt(0) === DOT || path.includes('/.') || path.includes('//');

const isRooted = (path: string) => path.charCodeAt(0) === SLASH;
const endsInSlash = (path: string) => path.charCodeAt(path.length - 1) === SLASH;

function tidy(path: string): string {
  if (!mayBeUntidy(path)) return path || '.';
  const rooted = isRooted(path);
  const body = collapse(path, '/', rooted);
  if (rooted && body === '') return '/';
  return (rooted ? '/' : '') + (body || '.') + (endsInSlash(path) ? '/' : '');
}

export function resolve(...paths: string[]): string {
  let joined = '';
  for (let i = paths.length - 1; i >= -1; i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    if (typeof path !== 'string') checkString(path, `paths[${i}]`);
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`;
    if (isRooted(path)) break;
  }
  const result = tidy(joined);
  return result.length > 1 && endsInSlash(result) ? result.slice(0, -1) : result;
}

export function normalize(path: string): string {
  checkString(path, 'path');
  return tidy(path);
}

export function isAbsolute(path: string): boolean {
  checkString(path, 'path');
  return isRooted(path);
}

export function join(...paths: string[]): string {
  let joined = '';
  for (let i = 0; i < paths.length; i++) {
    const path = paths[i];
    checkString(path, 'path');
    if (path !== '') joined = joined === '' ? path : `${joined}/${path}`;
  }
  return tidy(joined);
}

const asDirectory = (resolved: string) => (resolved === '/' ? resolved : `${resolved}/`);

/** Both end in a slash. */
function route(source: string, target: string): string {
  let shared = 0;
  for (let i = 0; i < source.length && source.charCodeAt(i) === target.charCodeAt(i); i++) {
    if (source.charCodeAt(i) === SLASH) shared = i + 1;
  }
  let way = target.slice(shared, -1);
  for (let i = shared; i < source.length; i++) {
    if (source.charCodeAt(i) === SLASH) way = way === '' ? '..' : `../${way}`;
  }
  return way;
}

export function relative(from: string, to: string): string {
  checkString(from, 'from');
  checkString(to, 'to');
  return route(asDirectory(resolve(from)), asDirectory(resolve(to)));
}

function toNamespacedPath(path: string): string {
  return path;
}

const names = nameFunctions({ separator: '/', rootLength: (path) => (isRooted(path) ? 1 : 0), driveLength: () => 0 });
export const { dirname, basename, extname } = names;

export function pathModule(functions: Record<string, unknown>, sep: string, delimiter: string) {
  return { ...functions, sep, delimiter, _makeLong: functions.toNamespacedPath } as unknown as PathModule;
}

export const posix = pathModule(
  { resolve, normalize, isAbsolute, join, relative, toNamespacedPath, ...names },
  '/',
  ':',
);
defineLazyValue(posix, 'win32', () => require(import('./win32')).win32);
Object.assign(posix, { posix });
