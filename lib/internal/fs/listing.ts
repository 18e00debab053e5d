// Unpacks the directory listings of src/io/files/directory.h.

import type { Path, TextOrBytes } from '../../native/fs';
import { Buffer, FastBuffer } from '../buffer/buffer';
import { join } from '../path/posix';
import { encodeAs, isUtf8, type Options, pathText, toBoolean, toOptions, toPath } from './arguments';
import { Dirent } from './dirent';
import { type Form, type Outcome, perform, shaped } from './forms';

const DIGIT_ZERO = 0x30;

/** Bytes come as one character each. */
function splitEntries(listing: TextOrBytes): string[] {
  const entries = (typeof listing === 'string' ? listing : new FastBuffer(listing).toString('latin1')).split('\0');
  entries.pop();
  return entries;
}

function toNames(listing: TextOrBytes, encoding: Options['encoding']): (string | Buffer)[] {
  const entries = splitEntries(listing);
  return typeof listing === 'string' ? entries : entries.map((name) => encodeAs(Buffer.from(name, 'latin1'), encoding));
}

export function toDirents(listing: TextOrBytes, root: Path, encoding: Options['encoding']): Dirent[] {
  const isText = typeof listing === 'string';
  let folder = '';
  let parentPath = root;
  return splitEntries(listing).map((entry) => {
    const nameStart = Math.max(entry.lastIndexOf('/'), 0) + 1;
    if (entry.slice(1, nameStart) !== folder) {
      folder = entry.slice(1, nameStart);
      const below = folder.slice(0, -1);
      parentPath = join(pathText(root), isText ? below : Buffer.from(below, 'latin1').toString());
    }
    const name = entry.slice(nameStart);
    const type = entry.charCodeAt(0) - DIGIT_ZERO;
    return new Dirent(isText ? name : encodeAs(Buffer.from(name, 'latin1'), encoding), type, parentPath);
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
