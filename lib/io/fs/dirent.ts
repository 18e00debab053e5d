import type { Path } from '../../native/fs';
import { constants } from './constants';

const kType = Symbol('type');

export class Dirent<Name extends string | Buffer = string | Buffer> {
  declare name: Name;
  declare parentPath: Path;
  declare [kType]: number;

  constructor(name: Name, type: number, parentPath: Path) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }

  isDirectory(): boolean {
    return this[kType] === constants.UV_DIRENT_DIR;
  }
  isFile(): boolean {
    return this[kType] === constants.UV_DIRENT_FILE;
  }
  isBlockDevice(): boolean {
    return this[kType] === constants.UV_DIRENT_BLOCK;
  }
  isCharacterDevice(): boolean {
    return this[kType] === constants.UV_DIRENT_CHAR;
  }
  isSymbolicLink(): boolean {
    return this[kType] === constants.UV_DIRENT_LINK;
  }
  isFIFO(): boolean {
    return this[kType] === constants.UV_DIRENT_FIFO;
  }
  isSocket(): boolean {
    return this[kType] === constants.UV_DIRENT_SOCKET;
  }
}

const TYPES_BY_FORMAT = new Map([
  [constants.S_IFREG, constants.UV_DIRENT_FILE],
  [constants.S_IFDIR, constants.UV_DIRENT_DIR],
  [constants.S_IFLNK, constants.UV_DIRENT_LINK],
  [constants.S_IFIFO, constants.UV_DIRENT_FIFO],
  [constants.S_IFSOCK, constants.UV_DIRENT_SOCKET],
  [constants.S_IFCHR, constants.UV_DIRENT_CHAR],
  [constants.S_IFBLK, constants.UV_DIRENT_BLOCK],
]);

export function direntFromStats(name: string, stats: { mode: number | bigint }, parentPath: string): Dirent<string> {
  return new Dirent(name, TYPES_BY_FORMAT.get(Number(stats.mode) & constants.S_IFMT) ?? 0, parentPath);
}
