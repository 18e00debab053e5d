// Generated from src/bindings/fs/operations.cc by `make declarations`. Do not edit.
// src/io/files says what these do.

import type { Bytes, Narrowed, Pooled } from './common';
import type { CancelFlag, CopyOptions, DirectoryReader, InRecord, Path, Position, TextOrBytes } from './fs';

export const open: Pooled<[path: Path, flags: number, mode: number], number>;
export const close: Pooled<[fd: number], void>;
export const read: Pooled<[fd: number, into: Bytes, offset: number, length: number, position: Position], number>;
export const readv: Pooled<[fd: number, into: readonly Bytes[], position: Position], number>;
export const write: Pooled<[fd: number, bytes: Bytes, offset: number, length: number, position: Position], number>;
export const writeText: Pooled<[fd: number, text: string, position: Position], number>;
export const writev: Pooled<[fd: number, pieces: readonly Bytes[], position: Position], number>;
export const fsync: Pooled<[fd: number], void>;
export const fdatasync: Pooled<[fd: number], void>;
export const ftruncate: Pooled<[fd: number, size: number | bigint], void>;
export const readFile: Pooled<[file: number | Path, flags: number, cancel: CancelFlag, asText: boolean], TextOrBytes>;
export const writeFile: Pooled<[
  file: number | Path,
  bytes: Bytes,
  flags: number,
  mode: number,
  cancel: CancelFlag,
], void>;
export const writeTextFile: Pooled<[
  file: number | Path,
  text: string,
  flags: number,
  mode: number,
  cancel: CancelFlag,
], void>;
export const truncate: Pooled<[path: Path, size: number | bigint], void>;
export const copyFile: Pooled<[from: Path, to: Path, mode: number], void>;
export const prepareCopy: Pooled<[from: Path, to: Path, options: CopyOptions], void>;
export const copyEntry: Pooled<[from: Path, to: Path, options: CopyOptions], { finalMode?: number } | undefined>;
export const copyTree: Pooled<[from: Path, to: Path, options: CopyOptions], void>;
export const stat: Pooled<[path: Path, mayBeMissing: boolean], InRecord | undefined>;
export const lstat: Pooled<[path: Path, mayBeMissing: boolean], InRecord | undefined>;
export const fstat: Pooled<[fd: number], InRecord>;
export const statfs: Pooled<[path: Path], InRecord>;
export const exists: Pooled<[path: Path], boolean>;
export const access: Pooled<[path: Path, mode: number], void>;
export const chmod: Pooled<[path: Path, mode: number], void>;
export const fchmod: Pooled<[fd: number, mode: number], void>;
export const chown: Pooled<[path: Path, uid: number | bigint, gid: number | bigint], void>;
export const lchown: Pooled<[path: Path, uid: number | bigint, gid: number | bigint], void>;
export const fchown: Pooled<[fd: number, uid: number | bigint, gid: number | bigint], void>;
export const utimes: Pooled<[path: Path, accessed: number, modified: number], void>;
export const lutimes: Pooled<[path: Path, accessed: number, modified: number], void>;
export const futimes: Pooled<[fd: number, accessed: number, modified: number], void>;
export const rename: Pooled<[from: Path, to: Path], void>;
export const link: Pooled<[existing: Path, path: Path], void>;
export const symlink: Pooled<[target: Path, path: Path], void>;
export const unlink: Pooled<[path: Path], void>;
export const readlink: Pooled<[path: Path, asText: boolean], TextOrBytes>;
export const realpath: Pooled<[path: Path, asText: boolean], TextOrBytes>;
export const resolveLinks: Pooled<[absolute: Path, asText: boolean], TextOrBytes>;
export const mkdir: Pooled<[path: Path, mode: number], void>;
export const makeDirectories: Pooled<[path: Path, mode: number], string | undefined>;
export const mkdtemp: Pooled<[prefix: Path, asText: boolean], TextOrBytes>;
export const rmdir: Pooled<[path: Path], void>;
export const remove: Pooled<[
  path: Path,
  recursive: boolean,
  force: boolean,
  retries: number,
  retryDelay: number,
], void>;
export const listDirectory: Pooled<[path: Path, recursive: boolean, typed: boolean, asText: boolean], TextOrBytes>;
export const openDirectory: Pooled<[path: Path, recursive: boolean], DirectoryReader>;
export const readDirectory: Pooled<[reader: DirectoryReader, limit: number, asText: boolean], TextOrBytes>;
export const closeDirectory: Pooled<[reader: DirectoryReader], Narrowed<boolean, true>>;
