import * as buffers from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';

// A constant, unlike an import, so that `instanceof` compiles to a check of the prototype.
const { FastBuffer } = buffers;

/** A Buffer over the same memory. */
export function asBuffer(view: ArrayBufferView): Buffer {
  if (view instanceof FastBuffer) return view as Buffer;
  return new FastBuffer(view.buffer, view.byteOffset, view.byteLength);
}

export function invalidChunk(chunk: unknown): Error {
  return ERR_INVALID_ARG_TYPE('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);
}
