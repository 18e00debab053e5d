import { newMemory } from '../../../core/buffer/allocate';
import { Encoding } from '../../../core/buffer/encoding';
import { lazy } from '../../../core/library/lazy';
import * as native from '../../../native/buffer';

/** A plain array that fills its buffer, and so is fit to give to a script. */
export type OwnBytes = Uint8Array<ArrayBuffer>;

export const streams = lazy(() => require(import('../../../streams/web/direct')));

export function byteLengthOf(data: string | Uint8Array): number {
  return typeof data === 'string' ? native.byteLength(data, Encoding.Utf8) : data.length;
}

export function decodeText(bytes: Uint8Array, start = 0, end = bytes.length): string {
  return native.decode(bytes, start, end, Encoding.Utf8);
}

/** Below this size, freeing costs more than it saves. */
const LEAST_WORTH_FREEING = 16 * 1024;

/** Frees at once what no script has seen. Left to the collector, large buffers bring on full collections. */
export function free(bytes: OwnBytes): void {
  if (bytes.length >= LEAST_WORTH_FREEING) bytes.buffer.transfer(0);
}

export function concat(chunks: readonly Uint8Array[]): OwnBytes {
  const bytes = new Uint8Array(newMemory(chunks.reduce((size, chunk) => size + chunk.length, 0)));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
