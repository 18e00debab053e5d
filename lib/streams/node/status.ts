// How far a stream of any make has got. A result of null means that the stream does not tell.

import { isDestination, isNodeStream, isServerResponse, isSource } from './kinds';
import type { AnyStream } from './types';

// A stream that has no state to look at, as a web stream, answers under these.
const kDestroyed = Symbol.for('nodejs.stream.destroyed');
export const kErrored = Symbol.for('nodejs.stream.errored');
export const kReadable = Symbol.for('nodejs.stream.readable');
export const kWritable = Symbol.for('nodejs.stream.writable');
export const kDisturbed = Symbol.for('nodejs.stream.disturbed');

function declared(stream: unknown, key: symbol): boolean | undefined {
  return (stream as Record<symbol, boolean> | null | undefined)?.[key];
}

export function markDestroyed(stream: AnyStream): void {
  Reflect.set(stream, kDestroyed, true);
}

export function isDestroyed(stream: unknown): boolean | null {
  if (!isNodeStream(stream)) return null;
  const state = stream._writableState ?? stream._readableState;
  return Boolean(stream.destroyed || declared(stream, kDestroyed) || state?.destroyed);
}

export function isClosed(stream: AnyStream): boolean {
  if (typeof stream.closed === 'boolean') return stream.closed;
  return Boolean(stream._writableState?.closed || stream._readableState?.closed || stream._closed);
}

export function errorOf(stream: AnyStream): unknown {
  const { writableErrored, readableErrored, _writableState: writing, _readableState: reading } = stream;
  return writableErrored || writing?.errored || readableErrored || reading?.errored;
}

export function hasEmittedError(stream: AnyStream): boolean {
  return Boolean(stream._writableState?.errorEmitted || stream._readableState?.errorEmitted);
}

export function isErrored(stream: unknown): boolean {
  if (!stream) return false;
  return declared(stream, kErrored) ?? (Boolean(errorOf(stream as AnyStream)) || hasEmittedError(stream as AnyStream));
}

export function isDisturbed(stream: unknown): boolean {
  const candidate = stream as AnyStream | null | undefined;
  return Boolean(declared(stream, kDisturbed) ?? (candidate?.readableDidRead || candidate?.readableAborted));
}

/** Whether 'end' has been emitted or, with `orIsDue`, nothing stands in its way. */
export function hasEnded(stream: AnyStream, orIsDue = false): boolean | null {
  if (!isSource(stream)) return null;
  const state = stream._readableState;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || (orIsDue && state.ended === true && state.length === 0);
}

/** Whether 'finish' has been emitted or, with `orIsDue`, nothing stands in its way. */
export function hasFinished(stream: AnyStream, orIsDue = false): boolean | null {
  if (!isDestination(stream)) return null;
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || (orIsDue && state.ended === true && state.length === 0);
}

export function isReadable(stream: unknown): boolean | null {
  const answer = declared(stream, kReadable);
  if (answer != null) return answer;
  if (typeof (stream as AnyStream | undefined)?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && isSource(stream) && stream.readable === true && !hasEnded(stream);
}

export function isWritable(stream: unknown): boolean | null {
  const answer = declared(stream, kWritable);
  if (answer != null) return answer;
  if (typeof (stream as AnyStream | undefined)?.writable !== 'boolean') return null;
  if (isDestroyed(stream) || !isDestination(stream) || !stream.writable || stream.writableEnded) return false;
  return Boolean(stream._writableState?.errored) || !stream._writableState?.ended;
}

/** Whether the stream can be relied on to emit 'close' once it is done. */
export function willClose(stream: AnyStream): boolean {
  const state = stream._writableState ?? stream._readableState;
  if (!state) return isServerResponse(stream);
  return Boolean(state.autoDestroy && state.emitClose) && state.closed === false;
}
