// stream.finished(): one callback when a stream of any make is done, has failed or was cut short.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkAbortSignal, checkFunction, checkObject } from '../../core/errors/validate';
import { abortErrorOf, addAbortListener } from '../../core/events/abort-listener';
import type { Listener } from '../../core/events/emitter';
import { currentContext, withContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { ERR_STREAM_PREMATURE_CLOSE } from './errors';
import { isClientRequest, isDestination, isNodeStream, isSource, isWebReadable, isWebWritable } from './kinds';
import { errorOf, hasEmittedError, hasEnded, hasFinished, isClosed, isReadable, isWritable, willClose } from './status';
import type { AnyStream } from './types';
import { kClosedPromise, type ObservableWebStream } from './web';

export interface FinishedOptions {
  readable?: boolean | undefined;
  writable?: boolean | undefined;
  error?: boolean | undefined;
  signal?: AbortSignal | undefined;
}
export type FinishedCallback = (error?: NodeJS.ErrnoException) => void;

/** True on a legacy stream whose 'finish' does not mean that all was written. */
export const kCutShort = Symbol('cut short');

const NO_OPTIONS: FinishedOptions = Object.freeze({});

/** Calls back at most once, in the async context that it was made in. */
class EndWatch {
  readonly #context = currentContext();
  readonly #stream: unknown;
  readonly #listening: [AnyStream, string, Listener][] = [];
  #callback: FinishedCallback | undefined;
  #abortListener: Disposable | undefined;

  constructor(stream: unknown, callback: FinishedCallback) {
    this.#stream = stream;
    this.#callback = callback;
  }

  // The listeners stay after the callback, so that a late 'error' is not an uncaught one.
  listen(emitter: AnyStream, name: string, listener: Listener): void {
    this.#listening.push([emitter, name, listener]);
    emitter.on(name, listener);
  }

  obey(signal: AbortSignal): void {
    const abort = () => {
      const callback = this.#callback;
      this.cancel();
      this.#callback = callback;
      this.report(abortErrorOf(signal));
    };
    if (signal.aborted) nextTick(abort);
    else this.#abortListener = addAbortListener(signal, abort);
  }

  report(...outcome: [error?: unknown]): void {
    const callback = this.#callback;
    if (callback === undefined) return;
    this.#callback = undefined;
    this.#abortListener?.[Symbol.dispose]();
    withContext(this.#context, () => Reflect.apply(callback, this.#stream, outcome));
  }

  cancel(): void {
    this.#callback = undefined;
    this.#abortListener?.[Symbol.dispose]();
    for (const [emitter, name, listener] of this.#listening) emitter.removeListener(name, listener);
  }
}

function watchNodeStream(watch: EndWatch, stream: AnyStream, options: FinishedOptions): void {
  const canRead = isSource(stream);
  const canWrite = isDestination(stream);
  const reads = options.readable ?? canRead;
  const writes = options.writable ?? canWrite;
  // 'close' is the better sign, but not when only one side of two is of interest.
  let awaitsClose = willClose(stream) && reads === canRead && writes === canWrite;
  let isReadOut = hasEnded(stream, true) === true;
  let isWrittenOut = hasFinished(stream, true) === true;

  const onSideDone = (otherIsOpen: boolean | undefined, otherIsWatched: boolean, otherIsDone: boolean) => {
    // Whoever destroyed it by hand may not emit 'close'.
    if (stream.destroyed) awaitsClose = false;
    if (awaitsClose && (otherIsWatched || !otherIsOpen)) return;
    if (otherIsDone || !otherIsWatched) watch.report();
  };
  const onEnd = () => {
    isReadOut = true;
    onSideDone(stream.writable, writes, isWrittenOut);
  };
  const onFinish = () => {
    if (writes && Reflect.get(stream, kCutShort) === true) return conclude(true);
    isWrittenOut = true;
    onSideDone(stream.readable, reads, isReadOut);
  };
  const conclude = (isCutShort: boolean) => {
    const error = errorOf(stream);
    if (error && error !== true) watch.report(error);
    else if (isCutShort) watch.report(ERR_STREAM_PREMATURE_CLOSE());
    else watch.report();
  };
  const onClose = () => {
    const canPause = typeof stream.pause === 'function' && typeof stream.resume === 'function';
    const isUnread = reads && !isReadOut && canPause && isSource(stream) && !hasEnded(stream, true);
    conclude(isUnread || (writes && !isWrittenOut && !hasFinished(stream)));
  };

  if (isClosed(stream)) {
    // An error that is still to be emitted goes to the callback.
    if (options.error !== false && errorOf(stream) && !hasEmittedError(stream)) watch.listen(stream, 'error', () => {});
    nextTick(onClose);
    return;
  }
  if (isClientRequest(stream as unknown)) {
    watch.listen(stream, 'complete', onFinish);
    if (!awaitsClose) watch.listen(stream, 'abort', onClose);
    const followRequest = () => watch.listen(stream.req as AnyStream, 'finish', onFinish);
    if (stream.req) followRequest();
    else watch.listen(stream, 'request', followRequest);
  } else if (writes && !stream._writableState) {
    // A legacy stream may never emit 'finish'.
    const onLegacyEnd = () => stream.writable || onFinish();
    watch.listen(stream, 'end', onLegacyEnd);
    watch.listen(stream, 'close', onLegacyEnd);
  }
  if (!awaitsClose && typeof stream.aborted === 'boolean') watch.listen(stream, 'aborted', onClose);
  watch.listen(stream, 'end', onEnd);
  watch.listen(stream, 'finish', onFinish);
  if (options.error !== false) watch.listen(stream, 'error', (error: unknown) => watch.report(error));
  watch.listen(stream, 'close', onClose);

  // The events may all be past.
  const isOver = (): boolean => {
    if (hasEmittedError(stream)) return !awaitsClose;
    const onlyWrites = !reads && (!awaitsClose || isReadable(stream));
    if (onlyWrites && (isWrittenOut || isWritable(stream) === false) && !isFlushing(stream)) return true;
    const onlyReads = !writes && (!awaitsClose || isWritable(stream));
    if (onlyReads && (isReadOut || isReadable(stream) === false)) return true;
    return Boolean(stream._readableState && stream.req && stream.aborted);
  };
  if (isOver()) nextTick(conclude, false);
}

function isFlushing(stream: AnyStream): boolean {
  return Boolean((stream._writableState as { pendingcb?: number } | undefined)?.pendingcb);
}

function watchWebStream(watch: EndWatch, stream: ObservableWebStream): void {
  stream[kClosedPromise].promise.then(
    () => nextTick(() => watch.report()),
    (error) => nextTick(() => watch.report(error)),
  );
}

/** Returns a function that removes the listeners and cancels the callback. */
export function finished(stream: unknown, callback: FinishedCallback): () => void;
export function finished(
  stream: unknown,
  options: FinishedOptions | null | undefined,
  callback: FinishedCallback,
): () => void;
export function finished(stream: unknown, second: unknown, third?: unknown): () => void {
  const hasOptions = arguments.length !== 2;
  const options: FinishedOptions = (hasOptions ? second : undefined) ?? NO_OPTIONS;
  const callback = hasOptions ? third : second;
  checkObject(options as unknown, 'options');
  checkFunction(callback, 'callback');
  checkAbortSignal(options.signal, 'options.signal');

  const watch = new EndWatch(stream, callback);
  if (isNodeStream(stream)) watchNodeStream(watch, stream, options);
  else if (isWebReadable(stream) || isWebWritable(stream)) watchWebStream(watch, stream as never);
  else throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  if (options.signal) watch.obey(options.signal);
  return () => watch.cancel();
}
