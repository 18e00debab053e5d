// Taking a path apart and putting it together: the same for both platforms, given their syntax.

import type { FormatInputPathObject, ParsedPath } from 'node:path';
import { lazy } from '../lazy';
import { checkObject, checkString } from '../validate';

export interface Syntax {
  separator: string;
  /** The length of the root: "/", "C:", "C:\" or "\\server\share\". */
  rootLength(path: string): number;
  /** The length of a prefix that is no part of the first name, though no separator follows it. */
  driveLength(path: string): number;
}

const glob = lazy<typeof import('../glob/pattern')>(() => require('../glob/pattern'));

const SLASH = 0x2f;

function extensionOf(base: string): string {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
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

  function lastName(path: string): string {
    const floor = driveLength(path);
    const end = lastNameEnd(path, floor);
    return path.slice(nameStart(path, floor, end), end);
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
      if (suffix === path) return '';
      const base = lastName(path);
      return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
    },

    extname(path: string): string {
      checkString(path, 'path');
      return extensionOf(lastName(path));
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
      const ext = extensionOf(base);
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
