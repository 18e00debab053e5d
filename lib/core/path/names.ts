// Taking a path apart and putting it together: the same for both platforms, given their syntax.

import type { FormatInputPathObject, ParsedPath } from 'node:path';
import { checkObject, checkString } from '../errors/validate';
import { lazy } from '../library/lazy';
import { DOT } from './segments';

export interface Syntax {
  separator: string;
  /** The length of the root: "/", "C:", "C:\" or "\\server\share\". */
  rootLength(path: string): number;
  /** The length of a prefix that is no part of the first name, though no separator follows it. */
  driveLength(path: string): number;
}

const glob = lazy(() => require(import('../glob/pattern')));

const SLASH = 0x2f;

/** endsWith() is a call out of optimised code, which costs more than this loop. */
function hasAt(path: string, start: number, part: string): boolean {
  let same = 0;
  while (same < part.length && path.charCodeAt(start + same) === part.charCodeAt(same)) same++;
  return same === part.length;
}

export function nameFunctions({ separator, rootLength, driveLength }: Syntax) {
  const separatorCode = separator.charCodeAt(0);
  const isSeparator = (code: number) => code === SLASH || code === separatorCode;

  function lastNameEnd(path: string, floor: number): number {
    let end = path.length;
    while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
    return end;
  }

  function nameStart(path: string, floor: number, end: number): number {
    let start = end;
    while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
    return start;
  }

  /** Of the name that ends at `end`. */
  function extensionOf(path: string, floor: number, end: number): string {
    for (let at = end - 1; at > floor; at--) {
      const code = path.charCodeAt(at);
      if (isSeparator(code)) break;
      if (code !== DOT) continue;
      const before = path.charCodeAt(at - 1);
      const isParent = before === DOT && at === end - 1 && nameStart(path, floor, at) === at - 1;
      return isParent || isSeparator(before) ? '' : path.slice(at, end);
    }
    return '';
  }

  return {
    dirname(path: string): string {
      checkString(path, 'path');
      const root = rootLength(path);
      const start = nameStart(path, root, lastNameEnd(path, root));
      if (start === root) return path.slice(0, root) || '.';
      // POSIX lets a leading "//" mean something of its own.
      if (separatorCode === SLASH && root === 1 && start === 2) return '//';
      return path.slice(0, start - 1);
    },

    basename(path: string, suffix?: string): string {
      if (suffix !== undefined) checkString(suffix, 'suffix');
      checkString(path, 'path');
      if (suffix?.length === path.length && suffix === path) return '';
      const floor = driveLength(path);
      const end = lastNameEnd(path, floor);
      const start = nameStart(path, floor, end);
      const hasSuffix = suffix !== undefined && suffix.length < end - start && hasAt(path, end - suffix.length, suffix);
      return path.slice(start, hasSuffix ? end - suffix.length : end);
    },

    extname(path: string): string {
      checkString(path, 'path');
      const floor = driveLength(path);
      return extensionOf(path, floor, lastNameEnd(path, floor));
    },

    format(parts: FormatInputPathObject): string {
      checkObject(parts, 'pathObject');
      const { root, ext } = parts;
      const dir = parts.dir || root;
      const base = parts.base || `${parts.name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
      if (!dir) return base;
      return dir === root ? `${dir}${base}` : `${dir}${separator}${base}`;
    },

    parse(path: string): ParsedPath {
      checkString(path, 'path');
      const floor = rootLength(path);
      const end = lastNameEnd(path, floor);
      const start = nameStart(path, floor, end);
      const root = path.slice(0, floor);
      const base = path.slice(start, end);
      const ext = extensionOf(path, start, end);
      const dir = start > floor ? path.slice(0, start - 1) : root;
      return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
    },

    matchesGlob(path: string, pattern: string): boolean {
      checkString(path, 'path');
      checkString(pattern, 'pattern');
      return glob().matchesGlob(separatorCode === SLASH ? path : path.replaceAll(separator, '/'), pattern);
    },
  };
}
