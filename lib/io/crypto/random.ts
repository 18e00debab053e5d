import { allocateUnpooled } from '../../core/buffer/allocate';
import { Encoding } from '../../core/buffer/encoding';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { type AnyFunction, checkBoolean, checkFunction, checkNumber, checkObject } from '../../core/errors/validate';
import { nextTick } from '../../core/loop/ticks';
import { decode } from '../../native/buffer';
import type { Bytes } from '../../native/common';
import * as native from '../../native/crypto-derive';

import { converting, type Fields, isBytes, MAX_INT32 } from './data';

// OpenSSL takes as long to give 16 bytes as to give a few thousand, so small requests share a batch.
const BATCH_SIZE = 4096;
const MAX_FROM_BATCH = 64;
const batch = new Uint8Array(BATCH_SIZE);
let batchUsed = BATCH_SIZE;

function fill(target: Uint8Array, count: number): void {
  if (count > MAX_FROM_BATCH) {
    native.fillRandomSync(target.subarray(0, count));
    return;
  }
  if (batchUsed + count > BATCH_SIZE) {
    native.fillRandomSync(batch);
    batchUsed = 0;
  }
  const from = batchUsed;
  batchUsed += count;
  for (let i = 0; i < count; i++) {
    target[i] = batch[from + i];
    batch[from + i] = 0;
  }
}

function toCount(value: unknown, name: string, unit: number, limit: number): number {
  checkNumber(value, name);
  checkNumber(value * unit, name, 0, limit);
  return Math.trunc(value * unit);
}

/** Offset and size count elements. */
function region(buffer: unknown, offset: unknown = 0, size?: unknown): Uint8Array {
  if (!isBytes(buffer)) throw ERR_INVALID_ARG_TYPE('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  const length = buffer.byteLength;
  const unit = (buffer as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  const start = toCount(offset, 'offset', unit, Math.min(length, MAX_INT32));
  const count = size === undefined ? length - start : toCount(size, 'size', unit, MAX_INT32);
  if (start + count > length) throw ERR_OUT_OF_RANGE('size + offset', `<= ${length}`, start + count);
  return ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset + start, count)
    : new Uint8Array(buffer, start, count);
}

export function randomFillSync<T>(buffer: T, offset?: unknown, size?: unknown): T {
  const whole = offset === undefined && size === undefined && buffer instanceof Uint8Array;
  const target = whole ? buffer : region(buffer, offset, size);
  fill(target, target.length);
  return buffer;
}

export function randomFill(buffer: Bytes, offset: unknown, size?: unknown, callback?: unknown): void {
  if (typeof offset === 'function') [offset, size, callback] = [undefined, undefined, offset];
  else if (typeof size === 'function') [size, callback] = [undefined, size];
  const target = region(buffer, offset, size);
  checkFunction(callback, 'callback');
  // The script may resize or hand over its buffer meanwhile, so the thread pool gets another.
  const filled = new Uint8Array(target.length);
  const deliver = () => {
    if (target.length === filled.length) target.set(filled);
    filled.fill(0);
    return buffer;
  };
  native.fillRandom(filled, converting(callback, deliver));
}

export function randomBytes(size: unknown, callback?: unknown): Buffer | undefined {
  const count = toCount(size, 'size', 1, MAX_INT32);
  if (callback !== undefined) checkFunction(callback, 'callback');
  const bytes = allocateUnpooled(count);
  if (callback === undefined) {
    fill(bytes, count);
    return bytes;
  }
  native.fillRandom(
    bytes,
    converting(callback, () => bytes),
  );
}

const INT_LIMIT = 2 ** 48;
const scratch = new Uint8Array(new ArrayBuffer(16));

export function randomInt(first: unknown, second?: unknown, third?: unknown): number | undefined {
  const hasMin = second !== undefined && typeof second !== 'function';
  const min = (hasMin ? first : 0) as number;
  const max = (hasMin ? second : first) as number;
  const callback = hasMin ? third : second;
  if (callback !== undefined) checkFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw ERR_INVALID_ARG_TYPE('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw ERR_INVALID_ARG_TYPE('max', 'a safe integer', max);
  if (max <= min) throw ERR_OUT_OF_RANGE('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= INT_LIMIT) throw ERR_OUT_OF_RANGE(hasMin ? 'max - min' : 'max', `<= ${INT_LIMIT - 1}`, range);

  // Draws from the last, partial multiple of the range would favour low numbers.
  const unbiased = INT_LIMIT - (INT_LIMIT % range);
  let draw: number;
  do {
    fill(scratch, 6);
    draw = 0;
    for (let i = 0; i < 6; i++) draw = draw * 256 + scratch[i];
  } while (draw >= unbiased);
  const result = min + (draw % range);
  if (callback === undefined) return result;
  nextTick(callback as AnyFunction, undefined, result);
}

const HEX_DIGITS = Uint8Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));
const DASH = 0x2d;
const uuidText = new Uint8Array(new ArrayBuffer(36)).fill(DASH);

function uuidBytes(options: unknown): Uint8Array {
  let uncached: unknown = false;
  if (options !== undefined) {
    checkObject(options, 'options');
    ({ disableEntropyCache: uncached = false } = options as Fields);
    checkBoolean(uncached, 'options.disableEntropyCache');
  }
  if (uncached) native.fillRandomSync(scratch);
  else fill(scratch, 16);
  return scratch;
}

function formatUuid(bytes: Uint8Array, version: number): string {
  bytes[6] = (bytes[6] & 0x0f) | (version << 4);
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  for (let i = 0, at = 0; i < 16; i++, at += 2) {
    if (i === 4 || i === 6 || i === 8 || i === 10) at++;
    uuidText[at] = HEX_DIGITS[bytes[i] >> 4];
    uuidText[at + 1] = HEX_DIGITS[bytes[i] & 15];
  }
  return decode(uuidText, 0, 36, Encoding.Latin1);
}

export function randomUUID(options?: unknown): string {
  return formatUuid(uuidBytes(options), 4);
}

export function randomUUIDv7(options?: unknown): string {
  const bytes = uuidBytes(options);
  for (let i = 5, time = Date.now(); i >= 0; i--, time = Math.floor(time / 256)) bytes[i] = time % 256;
  return formatUuid(bytes, 7);
}
