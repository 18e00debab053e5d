import type * as NodePath from 'node:path';
import { defineLazy } from '../lazy';
import { checkString } from '../validate';
import { nameFunctions } from './names';
import { collapse, countShared, route } from './segments';

export type PathModule = typeof NodePath;

// An empty, "." or ".." segment. Most paths have none, and are returned as they are.
const UNTIDY = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

const isRooted = (path: string) => path.charCodeAt(0) === 0x2f;
const endsInSlash = (path: string) => path.charCodeAt(path.length - 1) === 0x2f;

function tidy(path: string): string {
  if (!UNTIDY.test(path)) return path || '.';
  const rooted = isRooted(path);
  const body = collapse(path, '/', rooted);
  if (rooted && body === '') return '/';
  return (rooted ? '/' : '') + (body || '.') + (endsInSlash(path) ? '/' : '');
}

export function resolve(...paths: string[]): string {
  let joined = '';
  for (let i = paths.length - 1; i >= -1 && !isRooted(joined); i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    if (typeof path !== 'string') checkString(path, `paths[${i}]`);
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`;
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

function segmentsOf(path: string): string[] {
  const resolved = resolve(path);
  return resolved === '/' ? [''] : resolved.split('/');
}

export function relative(from: string, to: string): string {
  checkString(from, 'from');
  checkString(to, 'to');
  const source = segmentsOf(from);
  const target = segmentsOf(to);
  return route(source, target, countShared(source, target), '/');
}

function toNamespacedPath(path: string): string {
  return path;
}

const names = nameFunctions({ separator: '/', rootLength: (path) => (isRooted(path) ? 1 : 0), driveLength: () => 0 });
export const { dirname, basename, extname } = names;

const members = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...names,
  sep: '/',
  delimiter: ':',
};
export const posix = members as PathModule;
defineLazy(posix, 'win32', () => require('./win32').win32);
Object.assign(posix, { posix, _makeLong: toNamespacedPath });
