// Checks the arguments that file operations share, and turns them into what native code takes.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { normalizeEncoding } from '../../core/buffer/encoding';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkAbortSignal, checkBoolean, checkInt32, checkUint32 } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { isUint8Array } from '../../core/util/types';
import type { Path, TextOrBytes } from '../../native/fs';
import { constants } from './constants';

const fileUrls = lazy(() => require(import('../../core/url/file')));

export function toPath(value: unknown, name = 'path'): Path {
  const path = typeof value === 'string' || isUint8Array(value) ? value : fileUrls().toPathIfFileURL(value);
  if (typeof path !== 'string' && !isUint8Array(path))
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'URL'], path);
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0))
    throw ERR_INVALID_ARG_VALUE(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  return path;
}

export function coerceToPath(value: unknown): Path {
  return toPath(typeof value === 'string' || isUint8Array(value) ? value : `${fileUrls().toPathIfFileURL(value)}`);
}

export function pathText(path: Path): string {
  return typeof path === 'string' ? path : Buffer.from(path).toString();
}

export function toFd(value: unknown): number {
  checkInt32(value, 'fd', 0);
  return value;
}

export function toPathOrFd(value: unknown): Path | number {
  return typeof value === 'number' && value === (value | 0) ? toFd(value) : toPath(value);
}

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;

const FLAGS = new Map<unknown, number>();
for (const [spellings, access, flags] of [
  ['r', O_RDONLY, 0],
  ['rs sr', O_RDONLY, O_SYNC],
  ['w', O_WRONLY, O_CREAT | O_TRUNC],
  ['wx xw', O_WRONLY, O_CREAT | O_TRUNC | O_EXCL],
  ['a', O_WRONLY, O_CREAT | O_APPEND],
  ['ax xa', O_WRONLY, O_CREAT | O_APPEND | O_EXCL],
  ['as sa', O_WRONLY, O_CREAT | O_APPEND | O_SYNC],
] as const) {
  for (const spelling of spellings.split(' ')) FLAGS.set(spelling, access | flags).set(`${spelling}+`, O_RDWR | flags);
}

export function toFlags(value: unknown): number {
  if (typeof value === 'number') {
    checkInt32(value, 'flags');
    return value;
  }
  const flags = FLAGS.get(value ?? 'r');
  if (flags === undefined) throw ERR_INVALID_ARG_VALUE('flags', value);
  return flags;
}

export function toMode(value: unknown, fallback?: number, name = 'mode'): number {
  let mode = value ?? fallback ?? value;
  if (typeof mode === 'string') {
    if (!/^[0-7]+$/.test(mode))
      throw ERR_INVALID_ARG_VALUE(name, mode, 'must be a 32-bit unsigned integer or an octal string');
    mode = Number.parseInt(mode, 8);
  }
  checkUint32(mode, name);
  return mode;
}

/** The mode of access() and copyFile(): three bits. */
export function toModeBits(value: unknown): number {
  const bits = value ?? 0;
  if (typeof bits !== 'number') throw ERR_INVALID_ARG_TYPE('mode', 'integer', bits);
  if (!(bits > -1 && bits < 8)) throw ERR_OUT_OF_RANGE('mode', '>= 0 && <= 7', bits);
  return Math.trunc(bits);
}

export function toBoolean(value: unknown, name: string, fallback = false): boolean {
  if (value === undefined) return fallback;
  checkBoolean(value, name);
  return value;
}

export type Encoding = BufferEncoding | 'buffer';

export interface Options {
  readonly encoding?: Encoding | null;
  readonly signal?: AbortSignal;
  readonly [name: string]: unknown;
}

const NO_OPTIONS: Options = {};

/** A string stands for the encoding. */
export function toOptions(value: unknown): Options {
  if (value === undefined || value === null || typeof value === 'function') return NO_OPTIONS;
  if (typeof value !== 'object' && typeof value !== 'string')
    throw ERR_INVALID_ARG_TYPE('options', ['string', 'Object'], value);
  const options = (typeof value === 'string' ? { encoding: value } : value) as Options;
  const { encoding } = options;
  if (encoding && encoding !== 'buffer' && !normalizeEncoding(encoding))
    throw ERR_INVALID_ARG_VALUE('encoding', encoding, 'is invalid encoding');
  checkAbortSignal(options.signal, 'options.signal');
  return options;
}

/** Native code reads and writes UTF-8 without a Buffer in between. */
export function isUtf8(encoding: Options['encoding']): boolean {
  return !encoding || encoding === 'utf8' || normalizeEncoding(encoding) === 'utf8';
}

export function encodeAs(bytes: Buffer, encoding: Options['encoding']): string | Buffer {
  return encoding && encoding !== 'buffer' ? bytes.toString(encoding) : bytes;
}

export function decode(output: TextOrBytes, encoding: Options['encoding']): string | Buffer {
  return typeof output === 'string' ? output : encodeAs(new FastBuffer(output), encoding);
}
