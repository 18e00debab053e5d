import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { lazy } from '../../core/library/lazy';
import { isArrayBuffer, isSharedArrayBuffer } from '../../core/util/types';
import { readableToWeb, writableToWeb } from '../../streams/adapters/to-web';
import type { Duplex } from '../../streams/node/duplex';
import { ERR_STREAM_NULL_VALUES } from '../../streams/node/errors';
import { Transform } from '../../streams/node/transform';
import { exposePair } from '../../streams/web/pair';
import type { ReadableStream, WritableStream } from '../../streams/web/streams';

const zlib = lazy(() => require(import('./public')).zlib);

const CODECS = new Map([
  ['deflate', ['createDeflate', 'createInflate']],
  ['deflate-raw', ['createDeflateRaw', 'createInflateRaw']],
  ['gzip', ['createGzip', 'createGunzip']],
  ['brotli', ['createBrotliCompress', 'createBrotliDecompress']],
]);

/** A copy, as a write may settle before the codec has read it, and the script then fill its buffer again. */
function toBytes(chunk: unknown): unknown {
  if (typeof chunk === 'string') return chunk;
  if (isArrayBuffer(chunk)) return new Uint8Array(chunk).slice();
  if (ArrayBuffer.isView(chunk) && !isSharedArrayBuffer(chunk.buffer))
    return chunk.byteLength === 0 ? chunk : new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength).slice();
  if (chunk === null) throw ERR_STREAM_NULL_VALUES();
  throw ERR_INVALID_ARG_TYPE('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

// The standard makes bad data a TypeError.
function toTypeError(error: unknown): unknown {
  if (!(error instanceof Error && 'errno' in error)) return error;
  return Object.assign(new TypeError(error.message, { cause: error }), { code: Reflect.get(error, 'code') });
}

function open(format: unknown, direction: 0 | 1): { readable: ReadableStream; writable: WritableStream } {
  const creator = CODECS.get(`${format}`)?.[direction];
  if (creator === undefined)
    throw ERR_INVALID_ARG_VALUE('format', format, `must be one of: ${[...CODECS.keys()].join(', ')}`);
  const codec = (zlib()[creator] as (options: object) => Duplex)({ rejectGarbageAfterEnd: true });
  // zlib's streams finish before their last flush, but close() must report input that was cut short.
  codec._final = Transform.prototype._final;
  return { readable: readableToWeb(codec, {}, toTypeError), writable: writableToWeb(codec, toTypeError, toBytes) };
}

export class CompressionStream {
  readonly #pair;

  constructor(format: string) {
    this.#pair = open(format, 0);
  }

  get readable(): ReadableStream {
    return this.#pair.readable;
  }
  get writable(): WritableStream {
    return this.#pair.writable;
  }
}
exposePair(CompressionStream);

export class DecompressionStream {
  readonly #pair;

  constructor(format: string) {
    this.#pair = open(format, 1);
  }

  get readable(): ReadableStream {
    return this.#pair.readable;
  }
  get writable(): WritableStream {
    return this.#pair.writable;
  }
}
exposePair(DecompressionStream);
