// Buffer's methods that read and write numbers. V8 inlines these, which beats a native call.

import { ERR_OUT_OF_RANGE } from '../errors/common';
import { checkNumber } from '../errors/validate';
import { ERR_BUFFER_OUT_OF_BOUNDS } from './errors';

function checkWhole(value: unknown, name: string, min: number, max: number): void {
  checkNumber(value, name);
  if (Math.floor(value) !== value) throw ERR_OUT_OF_RANGE(name, 'an integer', value);
  if (max < min) throw ERR_BUFFER_OUT_OF_BOUNDS();
  if (value < min || value > max) throw ERR_OUT_OF_RANGE(name, `>= ${min} and <= ${max}`, value);
}

function checkRoom(bytes: Uint8Array, offset: number, size: number): void {
  if (typeof offset === 'number' && offset >>> 0 === offset && offset + size <= bytes.length) return;
  checkWhole(offset, 'offset', 0, bytes.length - size);
}

function describeRange(size: number, signed: boolean, suffix = ''): string {
  const bits = size * 8 - Number(signed);
  if (size <= 4) return `>= ${signed ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`;
  const limit = `2${suffix} ** ${bits}${suffix}`;
  return `>= ${signed ? `-(${limit})` : `0${suffix}`} and < ${limit}`;
}

function inRange(given: number, size: number, min: number, max: number): number {
  const value = +given;
  if (value < min || value > max) throw ERR_OUT_OF_RANGE('value', describeRange(size, min < 0), value);
  return value;
}

function get8(bytes: Uint8Array, at: number): number {
  checkRoom(bytes, at, 1);
  return bytes[at];
}

function get16(bytes: Uint8Array, at: number, little: boolean): number {
  checkRoom(bytes, at, 2);
  return little ? bytes[at] | (bytes[at + 1] << 8) : (bytes[at] << 8) | bytes[at + 1];
}

function load32(bytes: Uint8Array, at: number, little: boolean): number {
  return little
    ? bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
    : (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
}

function get32(bytes: Uint8Array, at: number, little: boolean): number {
  checkRoom(bytes, at, 4);
  return load32(bytes, at, little);
}

function put8(bytes: Uint8Array, at: number, value: number): number {
  checkRoom(bytes, at, 1);
  bytes[at] = value;
  return at + 1;
}

function put16(bytes: Uint8Array, at: number, value: number, little: boolean): number {
  checkRoom(bytes, at, 2);
  bytes[at] = little ? value : value >> 8;
  bytes[at + 1] = little ? value >> 8 : value;
  return at + 2;
}

function put32(bytes: Uint8Array, at: number, value: number, little: boolean): number {
  checkRoom(bytes, at, 4);
  bytes[at] = little ? value : value >> 24;
  bytes[at + 1] = value >> (little ? 8 : 16);
  bytes[at + 2] = value >> (little ? 16 : 8);
  bytes[at + 3] = little ? value >> 24 : value;
  return at + 4;
}

// Floats and 64-bit integers pass through here, as two 32-bit words with the low one first.
const words = new Int32Array(2);
const float32 = new Float32Array(words.buffer);
const float64 = new Float64Array(words.buffer);
const int64 = new BigInt64Array(words.buffer);
const uint64 = new BigUint64Array(words.buffer);

function getFloat(bytes: Uint8Array, at: number, little: boolean): number {
  words[0] = get32(bytes, at, little);
  return float32[0];
}

function putFloat(bytes: Uint8Array, at: number, value: number, little: boolean): number {
  float32[0] = value;
  return put32(bytes, at, words[0], little);
}

function get64<T>(bytes: Uint8Array, at: number, as: ArrayLike<T>, little: boolean): T {
  checkRoom(bytes, at, 8);
  words[little ? 0 : 1] = load32(bytes, at, little);
  words[little ? 1 : 0] = load32(bytes, at + 4, little);
  return as[0];
}

function putWords(bytes: Uint8Array, at: number, little: boolean): number {
  checkRoom(bytes, at, 8);
  put32(bytes, at, words[little ? 0 : 1], little);
  return put32(bytes, at + 4, words[little ? 1 : 0], little);
}

function putDouble(bytes: Uint8Array, at: number, value: number, little: boolean): number {
  float64[0] = value;
  return putWords(bytes, at, little);
}

function putBigInt(bytes: Uint8Array, at: number, value: bigint, signed: boolean, little: boolean): number {
  const outside = signed
    ? value < -0x8000000000000000n || value > 0x7fffffffffffffffn
    : value < 0n || value > 0xffffffffffffffffn;
  if (outside) throw ERR_OUT_OF_RANGE('value', describeRange(8, signed, 'n'), value);
  uint64[0] = value + 0n;
  return putWords(bytes, at, little);
}

const SPANS = [1, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32, 2 ** 40, 2 ** 48];

function getSized(bytes: Uint8Array, at: number, size: number, signed: boolean, little: boolean): number {
  if (at === undefined) checkNumber(at, 'offset');
  checkWhole(size, 'byteLength', 1, 6);
  checkRoom(bytes, at, size);
  let value = 0;
  for (let i = 0; i < size; i++) value = value * 256 + bytes[at + (little ? size - 1 - i : i)];
  return signed && value * 2 >= SPANS[size] ? value - SPANS[size] : value;
}

function putSized(
  bytes: Uint8Array,
  at: number,
  given: number,
  size: number,
  signed: boolean,
  little: boolean,
): number {
  checkWhole(size, 'byteLength', 1, 6);
  const min = signed ? -SPANS[size] / 2 : 0;
  let value = Math.trunc(inRange(given, size, min, min + SPANS[size] - 1));
  checkRoom(bytes, at, size);
  for (let i = 0; i < size; i++, value = Math.floor(value / 256)) bytes[at + (little ? i : size - 1 - i)] = value;
  return at + size;
}

export const numberMethods: Record<string, unknown> & ThisType<Uint8Array> = {
  readUInt8(offset = 0) {
    return get8(this, offset);
  },
  readInt8(offset = 0) {
    return (get8(this, offset) << 24) >> 24;
  },
  writeUInt8(value: number, offset = 0) {
    return put8(this, offset, inRange(value, 1, 0, 0xff));
  },
  writeInt8(value: number, offset = 0) {
    return put8(this, offset, inRange(value, 1, -0x80, 0x7f));
  },
  readUInt16LE(offset = 0) {
    return get16(this, offset, true);
  },
  readInt16LE(offset = 0) {
    return (get16(this, offset, true) << 16) >> 16;
  },
  readUInt32LE(offset = 0) {
    return get32(this, offset, true) >>> 0;
  },
  readInt32LE(offset = 0) {
    return get32(this, offset, true);
  },
  readFloatLE(offset = 0) {
    return getFloat(this, offset, true);
  },
  readDoubleLE(offset = 0) {
    return get64(this, offset, float64, true);
  },
  readBigUInt64LE(offset = 0) {
    return get64(this, offset, uint64, true);
  },
  readBigInt64LE(offset = 0) {
    return get64(this, offset, int64, true);
  },
  writeUInt16LE(value: number, offset = 0) {
    return put16(this, offset, inRange(value, 2, 0, 0xffff), true);
  },
  writeInt16LE(value: number, offset = 0) {
    return put16(this, offset, inRange(value, 2, -0x8000, 0x7fff), true);
  },
  writeUInt32LE(value: number, offset = 0) {
    return put32(this, offset, inRange(value, 4, 0, 0xffffffff), true);
  },
  writeInt32LE(value: number, offset = 0) {
    return put32(this, offset, inRange(value, 4, -0x80000000, 0x7fffffff), true);
  },
  writeFloatLE(value: number, offset = 0) {
    return putFloat(this, offset, value, true);
  },
  writeDoubleLE(value: number, offset = 0) {
    return putDouble(this, offset, value, true);
  },
  writeBigUInt64LE(value: bigint, offset = 0) {
    return putBigInt(this, offset, value, false, true);
  },
  readUIntLE(offset: number, byteLength: number) {
    return getSized(this, offset, byteLength, false, true);
  },
  writeUIntLE(value: number, offset: number, byteLength: number) {
    return putSized(this, offset, value, byteLength, false, true);
  },
  writeBigInt64LE(value: bigint, offset = 0) {
    return putBigInt(this, offset, value, true, true);
  },
  readIntLE(offset: number, byteLength: number) {
    return getSized(this, offset, byteLength, true, true);
  },
  writeIntLE(value: number, offset: number, byteLength: number) {
    return putSized(this, offset, value, byteLength, true, true);
  },
  readUInt16BE(offset = 0) {
    return get16(this, offset, false);
  },
  readInt16BE(offset = 0) {
    return (get16(this, offset, false) << 16) >> 16;
  },
  readUInt32BE(offset = 0) {
    return get32(this, offset, false) >>> 0;
  },
  readInt32BE(offset = 0) {
    return get32(this, offset, false);
  },
  readFloatBE(offset = 0) {
    return getFloat(this, offset, false);
  },
  readDoubleBE(offset = 0) {
    return get64(this, offset, float64, false);
  },
  readBigUInt64BE(offset = 0) {
    return get64(this, offset, uint64, false);
  },
  readBigInt64BE(offset = 0) {
    return get64(this, offset, int64, false);
  },
  writeUInt16BE(value: number, offset = 0) {
    return put16(this, offset, inRange(value, 2, 0, 0xffff), false);
  },
  writeInt16BE(value: number, offset = 0) {
    return put16(this, offset, inRange(value, 2, -0x8000, 0x7fff), false);
  },
  writeUInt32BE(value: number, offset = 0) {
    return put32(this, offset, inRange(value, 4, 0, 0xffffffff), false);
  },
  writeInt32BE(value: number, offset = 0) {
    return put32(this, offset, inRange(value, 4, -0x80000000, 0x7fffffff), false);
  },
  writeFloatBE(value: number, offset = 0) {
    return putFloat(this, offset, value, false);
  },
  writeDoubleBE(value: number, offset = 0) {
    return putDouble(this, offset, value, false);
  },
  writeBigUInt64BE(value: bigint, offset = 0) {
    return putBigInt(this, offset, value, false, false);
  },
  readUIntBE(offset: number, byteLength: number) {
    return getSized(this, offset, byteLength, false, false);
  },
  writeUIntBE(value: number, offset: number, byteLength: number) {
    return putSized(this, offset, value, byteLength, false, false);
  },
  writeBigInt64BE(value: bigint, offset = 0) {
    return putBigInt(this, offset, value, true, false);
  },
  readIntBE(offset: number, byteLength: number) {
    return getSized(this, offset, byteLength, true, false);
  },
  writeIntBE(value: number, offset: number, byteLength: number) {
    return putSized(this, offset, value, byteLength, true, false);
  },
};

for (const [name, method] of Object.entries(numberMethods)) numberMethods[name.replace('UInt', 'Uint')] = method;
