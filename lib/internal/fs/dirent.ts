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
