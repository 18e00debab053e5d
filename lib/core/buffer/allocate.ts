// Where a Buffer's memory comes from. Small ones are cut from a shared pool.

import * as native from '../../native/buffer';
import { forbidTransfer } from '../../native/clone';
import { optionEnabled } from '../library/options';
import { onStart } from '../library/startup';
import { encode } from './codec';
import { Encoding } from './encoding';

type OwnBuffer = Buffer<ArrayBuffer>;

interface FastBufferConstructor {
  new (source?: number | ArrayLike<number>): OwnBuffer;
  new <T extends ArrayBufferLike>(memory: T, byteOffset?: number, length?: number): Buffer<T>;
  prototype: Buffer;
}

/** The class of every Buffer, with none of the public constructor's checks. */
export const FastBuffer = class FastBuffer extends Uint8Array {
  // The default constructor spreads its arguments, which is slower.
  constructor(memory: ArrayBuffer, byteOffset?: number, length?: number) {
    super(memory, byteOffset, length);
  }
} as unknown as FastBufferConstructor;

export const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
const DEFAULT_POOL_SIZE = 64 * 1024;
const SMALLEST_POOL = 4 * 1024;
const BUFFERS_A_POOL = 64;
/** V8 keeps up to this many bytes inside a typed array's own object. */
export const LARGEST_INLINE = 64;

// Scripts set `Buffer.poolSize`, so Buffer takes this object's place.
let settings = { poolSize: DEFAULT_POOL_SIZE };
let pool = new ArrayBuffer(0);
let poolBytes = new Uint8Array(pool);
let poolUsed = 0;
let poolEnd = 0;
// Until a realm starts, so that the snapshot holds neither a pool nor stale memory.
let zeroFill = true;
let pooling = false;

onStart(() => {
  zeroFill = optionEnabled('--zero-fill-buffers');
  pooling = true;
});

export function exposePoolSize(owner: object): void {
  settings = Object.assign(owner, settings);
}

/** Not zeroed. */
export function newMemory(size: number): ArrayBuffer {
  return zeroFill ? new ArrayBuffer(size) : native.allocate(size);
}

/** Whether the pool has `size` bytes free, after renewing it if that is worthwhile. */
function reserve(size: number): boolean {
  if (size >= settings.poolSize >>> 1) return false;
  if (size <= poolEnd - poolUsed) return true;
  if (!pooling) return false;
  // A pool that lasts through two young collections is freed only by a full one, and a server may go
  // minutes between those. So small buffers get a small pool, which they soon use up.
  pool = newMemory(Math.min(settings.poolSize >>> 0, Math.max(SMALLEST_POOL, size * BUFFERS_A_POOL)));
  forbidTransfer(pool);
  poolBytes = new Uint8Array(pool);
  poolUsed = 0;
  poolEnd = pool.byteLength;
  return true;
}

function take(size: number): OwnBuffer {
  const buffer = new FastBuffer(pool, poolUsed, size);
  // Any typed array can then be laid over the next one.
  poolUsed += (size + 7) & ~7;
  return buffer;
}

/** Not zeroed, and with memory of its own. */
export function allocateUnpooled(size: number): OwnBuffer {
  return size <= LARGEST_INLINE ? new FastBuffer(size) : new FastBuffer(newMemory(size));
}

/** The same, as a plain Uint8Array. */
export function newBytes(size: number): Uint8Array<ArrayBuffer> {
  return size <= LARGEST_INLINE ? new Uint8Array(size) : new Uint8Array(newMemory(size));
}

/** Not zeroed. */
export function allocate(size: number): OwnBuffer {
  return size > 0 && reserve(size) ? take(size) : allocateUnpooled(size);
}

export function allocateAligned(size: number, alignment: number, from: (size: number) => OwnBuffer): OwnBuffer {
  const room = from(size + alignment - 1);
  return new FastBuffer(room.buffer, room.byteOffset + native.padding(room, alignment), size);
}

export function fromString(text: string, encoding: Encoding): OwnBuffer {
  if (text.length === 0) return new FastBuffer(0);
  // No encoding needs more than three bytes a character, so text that is short, or sure to fit, is not measured first.
  let size = text.length * 3;
  const isMeasured = size > 4096 && (size > poolEnd - poolUsed || size >= settings.poolSize >>> 1);
  if (isMeasured) size = native.byteLength(text, encoding);
  if (size > 0 && reserve(size)) return take(encode(poolBytes, poolUsed, poolUsed + size, text, encoding));
  return fromStringUnpooled(text, encoding, isMeasured ? size : undefined);
}

export function fromStringUnpooled(
  text: string,
  encoding = Encoding.Utf8,
  size = native.byteLength(text, encoding),
): OwnBuffer {
  const memory = newMemory(size);
  return new FastBuffer(memory, 0, native.write(memory, 0, size, text, encoding));
}
