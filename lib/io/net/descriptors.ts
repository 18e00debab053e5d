// Descriptors that travel over a Unix socket: `socket.write(data, encoding, fd)` and the 'fd' event.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkInt32 } from '../../core/errors/validate';
import { afterImmediates } from '../../core/loop/immediates';
import { isUint8Array } from '../../core/util/types';
import { close, duplicate, localName } from '../../native/socket';
import { attachDescriptor, receiveDescriptors } from '../../native/stream';
import { checkStatus } from './errors';
import type { Socket } from './socket';

function carriesDescriptors(socket: Socket & { encrypted?: boolean }): boolean {
  const name = localName(socket._handle?.fd ?? -1);
  return !socket.encrypted && typeof name !== 'number' && name[1] === 0;
}

/** Until this is called, the kernel closes any descriptor that arrives. */
export function startReceiving(socket: Socket): void {
  if (socket._handle && carriesDescriptors(socket)) receiveDescriptors(socket._handle.id, true);
}

/** Emits 'fd' after the data that came with it, which may say what it is for. */
export function deliverDescriptor(socket: Socket, fd: number): void {
  afterImmediates(() => socket.emit('fd', fd) || close(fd));
}

/** Copies of the descriptors whose data is still in the stream's buffer, so that the caller may close its own. */
export class Attachments {
  readonly #byChunk = new Map<unknown, number>();

  /** Returns the chunk to write in place of `data`. */
  add(socket: Socket, data: unknown, encoding: BufferEncoding, fd: number): Uint8Array {
    checkInt32(fd, 'fd', 0);
    if (typeof data !== 'string' && !isUint8Array(data))
      throw ERR_INVALID_ARG_TYPE('data', ['string', 'Buffer', 'Uint8Array'], data);
    // A view of its own, since the same bytes may be written again with another descriptor.
    const chunk =
      typeof data === 'string'
        ? Buffer.from(data, encoding)
        : new FastBuffer(data.buffer as ArrayBuffer, data.byteOffset, data.length);
    if (chunk.length === 0) throw ERR_INVALID_ARG_VALUE('data', data, 'must not be empty when a descriptor is sent');
    if (!carriesDescriptors(socket)) throw ERR_INVALID_ARG_VALUE('fd', fd, 'can only be sent over a Unix socket');
    this.#byChunk.set(chunk, checkStatus(duplicate(fd), 'write'));
    return chunk;
  }

  get isEmpty(): boolean {
    return this.#byChunk.size === 0;
  }

  /** To be called just before `chunk` is written to `stream`. */
  attach(stream: number, chunk: unknown): void {
    const fd = this.#byChunk.get(chunk);
    if (fd === undefined) return;
    attachDescriptor(stream, fd);
    this.#byChunk.delete(chunk);
    close(fd);
  }

  discard(): void {
    for (const fd of this.#byChunk.values()) close(fd);
    this.#byChunk.clear();
  }
}
