// The buffers and views of byte streams.

import { FastBuffer } from '../../../core/buffer/allocate';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { typedArrayName } from '../../../core/util/kind';
import { isSharedArrayBuffer } from '../../../core/util/types';

export type View = ArrayBufferView<ArrayBuffer>;

export interface ViewClass {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
  readonly BYTES_PER_ELEMENT?: number;
}

const VIEW_CLASSES = new Map<string | undefined, ViewClass>(
  [
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float16Array,
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,
  ].map((Class) => [Class.name, Class]),
);

/** The built-in class of a view, whatever its prototype, except that a Buffer stays one. */
export function classOf(view: View): ViewClass {
  if (view instanceof FastBuffer) return FastBuffer;
  return VIEW_CLASSES.get(typedArrayName(view)) ?? DataView;
}

export function checkView(view: unknown, name: string): asserts view is View {
  if (!ArrayBuffer.isView(view)) throw ERR_INVALID_ARG_TYPE(name, ['Buffer', 'TypedArray', 'DataView'], view);
  if (!(view.buffer instanceof ArrayBuffer) && isSharedArrayBuffer(view.buffer))
    throw ERR_INVALID_ARG_VALUE(name, view, 'must not be backed by a SharedArrayBuffer');
}

/** Detaches `buffer`, and returns another with its memory. Throws a TypeError if that is not allowed. */
export const transfer = Function.prototype.call.bind(ArrayBuffer.prototype.transferToFixedLength) as (
  buffer: ArrayBuffer,
) => ArrayBuffer;

export function copyOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(new Uint8Array(buffer, byteOffset, byteLength));
}
