// The files that a WASI module has open, by its own numbers for them.

import { dirname, isAbsolute, join } from '../../core/path/posix';
import { fs } from '../../io/fs/public';
import { FileType, fail, fileTypeOf } from './abi';

const MOST_LINKS = 32;

export interface Descriptor {
  readonly fd: number;
  readonly type: FileType;
  /** Its path with no links in it. Nothing for the standard streams, which gyre did not open and never closes. */
  readonly path?: string;
  /** What the module calls a folder that it was given at the start. */
  readonly preopenedAs?: string;
  flags: number;
  /** Nothing if the kernel keeps it: the file cannot seek, or others share it. */
  position?: number;
  listing?: { name: Uint8Array; inode: bigint; type: FileType }[];
}

export function describe(fd: number, flags: number, path?: string, preopenedAs?: string): Descriptor {
  const type = fileTypeOf(fs.fstatSync(fd) as import('node:fs').Stats);
  return { fd, type, path, preopenedAs, flags, position: path && type === FileType.File ? 0 : undefined };
}

/** What follows `folder` in the absolute `path`, which must begin with it. */
function partBelow(folder: string, path: string): string {
  const prefix = join(folder, '/');
  return `${path}/`.startsWith(prefix) ? path.slice(prefix.length) : fail('ENOTCAPABLE');
}

// A module that is dropped must not keep its files open.
const abandoned = new FinalizationRegistry<(Descriptor | undefined)[]>((table) => {
  for (const descriptor of table) if (descriptor?.path) fs.closeSync(descriptor.fd);
});

export class Descriptors {
  readonly #table: (Descriptor | undefined)[] = [];

  constructor() {
    abandoned.register(this, this.#table);
  }

  add(descriptor: Descriptor): number {
    const free = this.#table.indexOf(undefined);
    const number = free < 0 ? this.#table.length : free;
    this.#table[number] = descriptor;
    return number;
  }

  get(number: number): Descriptor {
    return this.#table[number] ?? fail('EBADF');
  }

  close(number: number): void {
    const { fd, path } = this.get(number);
    this.#table[number] = undefined;
    if (path) fs.closeSync(fd);
  }

  move(from: number, to: number): void {
    const descriptor = this.get(from);
    if (from === to) return;
    this.close(to);
    this.#table[to] = descriptor;
    this.#table[from] = undefined;
  }

  /** The host's path for `relative` within an open folder. Neither ".." nor a link may lead out of that. */
  resolve(folder: number, relative: string, followsLastLink: boolean): string {
    const { path: root, type } = this.get(folder);
    if (!root || type !== FileType.Directory) fail('ENOTDIR');
    if (relative === '') fail('ENOENT');
    if (isAbsolute(relative)) fail('ENOTCAPABLE');
    const names = relative.split('/').reverse();
    let path = root;
    for (let links = 0; names.length > 0; ) {
      const name = names.pop() as string;
      if (name === '..' && path === root) fail('ENOTCAPABLE');
      const next = name === '..' ? dirname(path) : join(path, name);
      const found = names.length > 0 || followsLastLink ? fs.lstatSync(next, { throwIfNoEntry: false }) : undefined;
      if (!found?.isSymbolicLink()) {
        path = next;
        continue;
      }
      const target = fs.readlinkSync(next) as string;
      if (++links > MOST_LINKS) fail('ELOOP');
      if (isAbsolute(target)) path = root;
      const rest = isAbsolute(target) ? partBelow(root, target) : target;
      names.push(...rest.split('/').reverse());
    }
    return relative.endsWith('/') ? `${path}/` : path;
  }
}
