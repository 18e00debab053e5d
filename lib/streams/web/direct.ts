// How the rest of the library makes and reads web streams: with callbacks, and no promise for each chunk.

import { newBytes } from '../../core/buffer/allocate';
import { lazy } from '../../core/library/lazy';
import { isUint8Array } from '../../core/util/types';
import { Outcome, UNHEARD } from './outcome';
import { PROPAGATE_ALL, pipe } from './pipe';
import { ByteState } from './readable/byte-state';
import { type ChunkSink, Drain } from './readable/drain';
import { kReadableState, readableStateOf } from './readable/handle';
import { NO_SOURCE, type Source, type WebReadableState } from './readable/state';
import { type ReadableStream, teeStream, wrapReadable } from './readable/stream';
import './transfer';
import { IDENTITY, TransformState } from './transform/state';

export type { ChunkSink, Drain };

const cloning = lazy(() => require(import('../../core/messaging/structured-clone')));

export interface ByteSource {
  /** A reader wants more than is queued. It may be called again before the next push(), or from inside one. */
  pull(): void;
  cancel(reason: unknown): void;
}

/** The writing end of a byte stream. Once that is closed, failed or cancelled, calls are ignored. */
export class ByteFeed implements Source {
  readonly stream: ReadableStream<Uint8Array>;
  private readonly state: ByteState;

  constructor(
    private readonly source: ByteSource,
    highWaterMark: number,
  ) {
    this.state = new ByteState(this, highWaterMark);
    this.stream = wrapReadable(this.state);
    if (highWaterMark > 0) this.state.startLater();
  }

  /** Scripts get this very array, so it must have its buffer to itself. False means: wait for pull(). */
  push(chunk: Uint8Array): boolean {
    if (chunk.length > 0) this.state.push(chunk);
    return this.state.wantsChunks;
  }

  close(): void {
    this.state.end();
  }

  error(reason: unknown): void {
    this.state.error(reason);
  }

  pull(): void {
    this.source.pull();
    this.state.pulled();
  }

  cancel(reason: unknown): void {
    this.source.cancel(reason);
  }
}

export function openByteStream(source: ByteSource, highWaterMark = 0): ByteFeed {
  return new ByteFeed(source, highWaterMark);
}

/** `bytes` must have its buffer to itself. */
export function streamOfBytes(bytes: Uint8Array): ReadableStream<Uint8Array> {
  const state = new ByteState(NO_SOURCE, 0);
  if (bytes.length > 0) state.push(bytes);
  state.end();
  return wrapReadable(state);
}

/** Locks the stream, which throws if it is locked, and gives its chunks to `sink`. The end comes even while paused. */
export function drain(stream: ReadableStream, sink: ChunkSink): Drain {
  return new Drain(stream[kReadableState], sink);
}

class Collector implements ChunkSink {
  private readonly parts: Uint8Array[] = [];
  private readonly draining: Drain;

  constructor(
    stream: ReadableStream,
    private readonly onBytes: (bytes: Uint8Array<ArrayBuffer>) => void,
    private readonly onError: (reason: unknown) => void,
  ) {
    this.draining = drain(stream, this);
  }

  chunk(chunk: unknown): boolean {
    if (isUint8Array(chunk)) return this.parts.push(chunk) > 0;
    this.draining.stop();
    this.onError(new TypeError('Received non-Uint8Array chunk'));
    return false;
  }

  close(): void {
    let bytes: Uint8Array<ArrayBuffer>;
    try {
      bytes = join(this.parts);
    } catch (error) {
      this.onError(error);
      return;
    }
    this.onBytes(bytes);
  }

  error(reason: unknown): void {
    this.onError(reason);
  }
}

function join(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  let size = 0;
  for (const part of parts) size += part.length;
  const bytes = newBytes(size);
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

/** `onBytes` gets a new array that fills its buffer. */
export function readAllBytes(
  stream: ReadableStream,
  onBytes: (bytes: Uint8Array<ArrayBuffer>) => void,
  onError: (reason: unknown) => void,
): void {
  new Collector(stream, onBytes, onError);
}

export const isReadableStream = (value: unknown): value is ReadableStream => readableStateOf(value) !== undefined;
/** Nobody but its reader can reach the memory of such a stream's chunks. */
export const isByteStream = (stream: ReadableStream): boolean => stream[kReadableState] instanceof ByteState;
export const isDisturbed = (stream: ReadableStream): boolean => stream[kReadableState].isDisturbed;
export const isLocked = (stream: ReadableStream): boolean => stream[kReadableState].owner !== undefined;
export const isReadable = (stream: ReadableStream): boolean => stream[kReadableState].status === 'readable';
export const isErrored = (stream: ReadableStream): boolean => stream[kReadableState].status === 'errored';

function cloneChunk(chunk: unknown): unknown {
  return isUint8Array(chunk) ? new Uint8Array(chunk) : cloning().structuredClone(chunk);
}

// The state is held weakly too, since its source may refer to the stream.
const droppedBranches = lazy(
  () =>
    new FinalizationRegistry<WeakRef<WebReadableState>>((reference) => {
      const state = reference.deref();
      if (state?.owner === undefined) state?.cancel(undefined, UNHEARD);
    }),
);

/** The second branch gets clones of the chunks. One that is dropped is cancelled, or it would collect them all. */
export function tee<T>(stream: ReadableStream<T>): [ReadableStream<T>, ReadableStream<T>] {
  const branches = teeStream(stream, cloneChunk);
  for (const branch of branches) droppedBranches().register(branch, new WeakRef(branch[kReadableState]));
  return branches;
}

/** Ignores the lock. A rejection is never reported as unhandled. */
export function cancel(stream: ReadableStream, reason: unknown): Promise<void> {
  const outcome = new Outcome(true);
  stream[kReadableState].cancel(reason, outcome);
  return outcome.promise;
}

export function errorStream(stream: ReadableStream, reason: unknown): void {
  stream[kReadableState].error(reason);
}

/** Another stream with the same chunks. This one is locked and disturbed at once. */
export function proxy<T>(stream: ReadableStream<T>): ReadableStream<T> {
  const { readable, writable } = new TransformState(IDENTITY).awaitStart(undefined);
  pipe(stream[kReadableState], writable, PROPAGATE_ALL, UNHEARD);
  return wrapReadable(readable);
}
