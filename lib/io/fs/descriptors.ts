// Operations on a file descriptor.

import { Buffer } from '../../core/buffer/buffer';
import { normalizeEncoding } from '../../core/buffer/encoding';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkBytes, checkInteger, checkObject } from '../../core/errors/validate';
import type { Position } from '../../native/fs';
import { type Encoding, isUtf8, toFd, toFlags, toMode, toPath } from './arguments';
import { type Form, immediately, PROMISE, perform, SYNC } from './forms';

type View = NodeJS.ArrayBufferView;

interface Range {
  offset?: unknown;
  length?: unknown;
  position?: unknown;
}

const DEFAULT_READ_SIZE = 16384;
const CURRENT_POSITION = -1;

export function open(form: Form, path: unknown, flags?: unknown, mode?: unknown) {
  return perform(form, 'open', toPath(path), toFlags(flags), toMode(mode, 0o666));
}

export function close(form: Form, fd: unknown) {
  return perform(form, 'close', toFd(fd));
}

export function fsync(form: Form, fd: unknown) {
  return perform(form, 'fsync', toFd(fd));
}

export function fdatasync(form: Form, fd: unknown) {
  return perform(form, 'fdatasync', toFd(fd));
}

export function toSize(length: unknown = 0): number {
  checkInteger(length, 'len');
  return Math.max(length, 0);
}

export function ftruncate(form: Form, fd: unknown, length?: unknown) {
  const size = toSize(length);
  return perform(form, 'ftruncate', toFd(fd), size);
}

/** A transfer gives its count and then its buffer. A promise gives them under these names. */
export const RESULT_NAMES = {
  read: ['bytesRead', 'buffer'],
  readv: ['bytesRead', 'buffers'],
  write: ['bytesWritten', 'buffer'],
  writev: ['bytesWritten', 'buffers'],
};

function transfer(form: Form, keys: string[], data: unknown, start: (form: Form) => unknown): unknown {
  if (form === PROMISE) {
    const counted = start(PROMISE) as Promise<number>;
    return counted.then((count) => ({ __proto__: null, [keys[0]]: count, [keys[1]]: data }));
  }
  return start(typeof form === 'function' ? (error, count) => form(error, count ?? 0, data) : form);
}

function toOffset(value: unknown): number {
  const offset = value ?? 0;
  checkInteger(offset, 'offset', 0);
  return offset;
}

function checkLength(length: number, room: number): void {
  if (length > room) throw ERR_OUT_OF_RANGE('length', `<= ${room}`, length);
  if (length < 0) throw ERR_OUT_OF_RANGE('length', '>= 0', length);
}

function toReadPosition(position: unknown, length: number): Position {
  if (position === undefined || position === null) return CURRENT_POSITION;
  if (typeof position === 'number') {
    checkInteger(position, 'position', CURRENT_POSITION);
    return position;
  }
  if (typeof position !== 'bigint') throw ERR_INVALID_ARG_TYPE('position', ['integer', 'bigint'], position);
  const last = 2n ** 63n - 1n - BigInt(length);
  if (position < -1n || position > last) throw ERR_OUT_OF_RANGE('position', `>= -1 && <= ${last}`, position);
  return position;
}

/** Anything but a place in the file means the file's own offset. */
function toLenientPosition(position: unknown): Position {
  const isPlace = typeof position === 'bigint' || Number.isSafeInteger(position);
  return isPlace && (position as Position) >= 0 ? (position as Position) : CURRENT_POSITION;
}

function readRange(form: Form, fd: number, buffer: unknown, from: unknown, count: unknown, at: unknown) {
  checkBytes(buffer);
  const offset = toOffset(from);
  const room = buffer.byteLength - offset;
  const length = Math.trunc(Number(count ?? room)) || 0;
  const position = toReadPosition(at, length);
  if (length !== 0) {
    if (buffer.byteLength === 0) throw ERR_INVALID_ARG_VALUE('buffer', buffer, 'is empty and cannot be written');
    checkLength(length, room);
  }
  return transfer(form, RESULT_NAMES.read, buffer, (form) =>
    length === 0 ? immediately(form, 0) : perform(form, 'read', fd, buffer, offset, length, position),
  );
}

/** Takes (buffer, offset, length, position), (buffer, options) or, if it does not block, (options). */
export function read(
  form: Form,
  fd: unknown,
  buffer?: unknown,
  offset?: unknown,
  length?: unknown,
  position?: unknown,
) {
  const file = toFd(fd);
  if (form === PROMISE && buffer === null) return readRange(form, file, Buffer.alloc(DEFAULT_READ_SIZE), 0, null, null);
  if (typeof offset === 'number' || length !== undefined || position !== undefined) {
    const isOptions = typeof offset === 'object' && offset !== null;
    if (!isOptions) return readRange(form, file, buffer, offset, length, position);
  }
  const hasBuffer = form === SYNC || ArrayBuffer.isView(buffer) || offset !== undefined;
  if (hasBuffer) checkBytes(buffer);
  const options: Range & { buffer?: unknown } = (hasBuffer ? offset : buffer) ?? {};
  checkObject(options, 'options');
  let into = hasBuffer ? buffer : options.buffer;
  if (into === undefined) into = Buffer.alloc(DEFAULT_READ_SIZE);
  return readRange(form, file, into, options.offset, options.length, options.position);
}

export function checkData(data: unknown, name: string): asserts data is string | View {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

function writeText(form: Form, fd: number, text: string, position: Position, name: unknown) {
  const encoding = normalizeEncoding(name as Encoding);
  if (isUtf8(encoding)) return perform(form, 'writeText', fd, text, position);
  if (encoding === 'hex' && text.length % 2 !== 0)
    throw ERR_INVALID_ARG_VALUE('encoding', name, `is invalid for data of length ${text.length}`);
  const bytes = Buffer.from(text, encoding);
  return perform(form, 'write', fd, bytes, 0, bytes.length, position);
}

function writeRange(form: Form, fd: number, bytes: View, { offset: from, length: count, position }: Range) {
  const offset = toOffset(from);
  if (offset > bytes.byteLength) throw ERR_OUT_OF_RANGE('offset', `<= ${bytes.byteLength}`, offset);
  const room = bytes.byteLength - offset;
  const length = typeof count === 'number' ? count : room;
  checkLength(length, room);
  checkInteger(length, 'length', 0, 2 ** 31 - 1);
  return perform(form, 'write', fd, bytes, offset, length, toLenientPosition(position));
}

/** Takes (buffer, offset, length, position), (buffer, options) or (string, position, encoding). */
export function write(form: Form, fd: unknown, data: unknown, offset?: unknown, length?: unknown, position?: unknown) {
  const file = toFd(fd);
  checkData(data, 'buffer');
  return transfer(form, RESULT_NAMES.write, data, (form) => {
    if (typeof data === 'string') return writeText(form, file, data, toLenientPosition(offset), length);
    return writeRange(
      form,
      file,
      data,
      typeof offset === 'object' && offset !== null ? offset : { offset, length, position },
    );
  });
}

function checkViews(buffers: unknown): asserts buffers is View[] {
  if (!Array.isArray(buffers) || !buffers.every(ArrayBuffer.isView))
    throw ERR_INVALID_ARG_TYPE('buffers', 'ArrayBufferView[]', buffers);
}

export function readv(form: Form, fd: unknown, buffers: unknown, position?: unknown) {
  const file = toFd(fd);
  checkViews(buffers);
  return transfer(form, RESULT_NAMES.readv, buffers, (form) =>
    perform(form, 'readv', file, buffers, toLenientPosition(position)),
  );
}

export function writev(form: Form, fd: unknown, buffers: unknown, position?: unknown) {
  const file = toFd(fd);
  checkViews(buffers);
  return transfer(form, RESULT_NAMES.writev, buffers, (form) =>
    perform(form, 'writev', file, buffers, toLenientPosition(position)),
  );
}
