// Generated from src/bindings/fs/operations.cc by `make declarations`. Do not edit.

import type { Bytes, Narrowed } from './common';

export type Path = Narrowed<string | Bytes, string | Uint8Array>;
/** Negative for the file's own offset. */
export type Position = number | bigint;
/** Setting its one byte stops the operation. */
export type CancelFlag = Narrowed<Bytes | undefined, Uint8Array | undefined>;
/** A string if the call's last argument, `asText`, is true. */
export type TextOrBytes = string | ArrayBuffer;
/** The result is in native/fs-record. */
export type InRecord = true;
export type DirectoryReader = { readonly brand: unique symbol };
export interface CopyOptions {
  recursive: boolean;
  force: boolean;
  errorOnExist: boolean;
  dereference: boolean;
  verbatimSymlinks: boolean;
  preserveTimestamps: boolean;
  mode: number;
}
export function open(path: Path, flags: number, mode: number): number;
export function close(fd: number): void;
export function read(fd: number, into: Bytes, offset: number, length: number, position: Position): number;
export function readv(fd: number, into: readonly Bytes[], position: Position): number;
export function write(fd: number, bytes: Bytes, offset: number, length: number, position: Position): number;
export function writeText(fd: number, text: string, position: Position): number;
export function writev(fd: number, pieces: readonly Bytes[], position: Position): number;
export function fsync(fd: number): void;
export function fdatasync(fd: number): void;
export function ftruncate(fd: number, size: number | bigint): void;
export function readFile(file: number | Path, flags: number, cancel: CancelFlag, asText: boolean): TextOrBytes;
export function writeFile(file: number | Path, bytes: Bytes, flags: number, mode: number, cancel: CancelFlag): void;
export function writeTextFile(file: number | Path, text: string, flags: number, mode: number, cancel: CancelFlag): void;
export function truncate(path: Path, size: number | bigint): void;
export function copyFile(from: Path, to: Path, mode: number): void;
export function prepareCopy(from: Path, to: Path, options: CopyOptions): void;
export function copyEntry(from: Path, to: Path, options: CopyOptions): { finalMode?: number } | undefined;
export function copyTree(from: Path, to: Path, options: CopyOptions): void;
export function stat(path: Path, mayBeMissing: boolean): InRecord | undefined;
export function lstat(path: Path, mayBeMissing: boolean): InRecord | undefined;
export function fstat(fd: number): InRecord;
export function statfs(path: Path): InRecord;
export function exists(path: Path): boolean;
export function access(path: Path, mode: number): void;
export function chmod(path: Path, mode: number): void;
export function fchmod(fd: number, mode: number): void;
export function chown(path: Path, uid: number | bigint, gid: number | bigint): void;
export function lchown(path: Path, uid: number | bigint, gid: number | bigint): void;
export function fchown(fd: number, uid: number | bigint, gid: number | bigint): void;
export function utimes(path: Path, accessed: number, modified: number): void;
export function lutimes(path: Path, accessed: number, modified: number): void;
export function futimes(fd: number, accessed: number, modified: number): void;
export function rename(from: Path, to: Path): void;
export function link(existing: Path, path: Path): void;
export function symlink(target: Path, path: Path): void;
export function unlink(path: Path): void;
export function readlink(path: Path, asText: boolean): TextOrBytes;
export function realpath(path: Path, asText: boolean): TextOrBytes;
export function resolveLinks(absolute: Path, asText: boolean): TextOrBytes;
export function mkdir(path: Path, mode: number): void;
export function makeDirectories(path: Path, mode: number): string | undefined;
export function mkdtemp(prefix: Path, asText: boolean): TextOrBytes;
export function rmdir(path: Path): void;
export function remove(path: Path, recursive: boolean, force: boolean, retries: number, retryDelay: number): void;
export function listDirectory(path: Path, recursive: boolean, typed: boolean, asText: boolean): TextOrBytes;
export function openDirectory(path: Path, recursive: boolean): DirectoryReader;
export function readDirectory(reader: DirectoryReader, limit: number, asText: boolean): TextOrBytes;
export function closeDirectory(reader: DirectoryReader): Narrowed<boolean, true>;
