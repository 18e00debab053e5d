// Unpacks the directory listings of src/io/files/directory.h.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { join } from '../../core/path/posix';
import type { Path, TextOrBytes } from '../../native/fs';
import { encodeAs, isUtf8, type Options, pathText, toBoolean, toOptions, toPath } from './arguments';
import { Dirent } from './dirent';
import { type Form, type Outcome, perform, shaped } from './forms';

const DIGIT_ZERO = 0x30;

/** Bytes come as one character each. */
function textOf(listing: TextOrBytes): string {
  return typeof listing === 'string' ? listing : new FastBuffer(listing).toString('latin1');
}

function mapEntries<T>(listing: TextOrBytes, convert: (text: string, start: number, end: number) => T): T[] {
  const text = textOf(listing);
  const entries: T[] = [];
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\0', start);
    entries.push(convert(text, start, end));
  }
  return entries;
}

function toName(listing: TextOrBytes, part: string, encoding: Options['encoding']): string | Buffer {
  return typeof listing === 'string' ? part : encodeAs(Buffer.from(part, 'latin1'), encoding);
}

function toNames(listing: TextOrBytes, encoding: Options['encoding']): (string | Buffer)[] {
  const names = textOf(listing).split('\0');
  names.pop();
  return typeof listing === 'string' ? names : names.map((name) => toName(listing, name, encoding));
}

export function toDirents(listing: TextOrBytes, root: Path, encoding: Options['encoding']): Dirent[] {
  let folder = '';
  let parentPath = root;
  return mapEntries(listing, (text, start, end) => {
    let nameStart = end;
    while (nameStart > start + 1 && text[nameStart - 1] !== '/') nameStart--;
    const below = text.slice(start + 1, nameStart - 1);
    if (below !== folder) parentPath = join(pathText(root), toName(listing, below, 'utf8') as string);
    folder = below;
    const type = text.charCodeAt(start) - DIGIT_ZERO;
    return new Dirent(toName(listing, text.slice(nameStart, end), encoding), type, parentPath);
  });
}

export function readdir(form: Form, path: unknown, given?: unknown): Outcome<(string | Buffer | Dirent)[]> {
  const { encoding, recursive, withFileTypes } = toOptions(given);
  const directory = toPath(path);
  const deep = toBoolean(recursive ?? undefined, 'options.recursive');
  return shaped(
    form,
    (form) => perform(form, 'listDirectory', directory, deep, Boolean(withFileTypes), isUtf8(encoding)),
    (listing) => (withFileTypes ? toDirents(listing, directory, encoding) : toNames(listing, encoding)),
  );
}
