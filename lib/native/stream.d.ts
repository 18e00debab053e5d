// Generated from src/bindings/net/stream.cc by `make declarations`. Do not edit.

import type { Narrowed } from './common';
import type { ResourceId } from './resource';

export const enum StreamEvent {
  /** The value is an ArrayBuffer. */
  Data = 0,
  /** The peer has finished writing. Reading has stopped. */
  End = 1,
  /** The value is a negative errno. Reading has stopped. */
  ReadError = 2,
  /** Follows a positive WriteStatus. The value is 0 if all is sent, or else a negative errno. */
  Drain = 3,
  /** The value is a descriptor, which the listener now owns. It comes before its data. */
  Descriptor = 4,
  /** Follows connect() of native/socket. The value is 0 or a negative errno. */
  Connect = 5,
}
/** 0 if all is sent; a negative errno; or a count of queued bytes, and then a Drain event follows. */
export type WriteStatus = number;
/** Takes over a connected socket, pipe or terminal. All but a socket block unless O_NONBLOCK is set. */
export function open(fd: number): ResourceId;
/** The listener runs in the async context of this call. */
export function listen(id: ResourceId, listener: (event: StreamEvent, value: ArrayBuffer | number) => void): void;
/** Returns 0 or a negative errno. */
export function setReading(id: ResourceId, reading: boolean): number;
/** A string is sent as UTF-8 unless `latin1` is set. Unless it is `watched`, 0 may mean held for a run. */
export function write(id: ResourceId, data: string | ArrayBufferView, latin1: boolean, watched: boolean): WriteStatus;
/** A header and its payload, without the cost of reading an array. */
export function writePair(
  id: ResourceId,
  first: string | ArrayBufferView,
  second: string | ArrayBufferView,
  watched: boolean,
): WriteStatus;
export function writev(
  id: ResourceId,
  pieces: Narrowed<readonly unknown[], (string | ArrayBufferView)[]>,
  watched: boolean,
): WriteStatus;
/** Ends the writing side once the queue is sent. */
export function shutdown(id: ResourceId): WriteStatus;
/** Sends what is held for a run, and gives the status of all that has been written. */
export function confirm(id: ResourceId): WriteStatus;
/** Sends what any stream has held for a run. */
export function sendHeld(): void;
/** Before the realm ends: gives the kernel what it will take of every stream's queue. */
export function sendAllQueued(): void;
export function descriptor(id: ResourceId): number;
export function queued(id: ResourceId): number;
export function bytesRead(id: ResourceId): number;
/** Includes what is still queued. */
export function bytesWritten(id: ResourceId): number;
/** Blocks until the queue is sent or the reader is gone. */
export function flushBlocking(id: ResourceId): void;
/** Unix sockets only. Until this is on, a descriptor that arrives is closed. */
export function receiveDescriptors(id: ResourceId, receive: boolean): void;
/** Unix sockets only. Sends a copy of `fd` with the next write, which must not be empty. */
export function attachDescriptor(id: ResourceId, fd: number): void;
