// stream.pipeline(): joins streams, iterables and functions, and destroys them all if one fails.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_RETURN_VALUE, ERR_MISSING_ARGS } from '../../core/errors/common';
import { checkAbortSignal, checkFunction } from '../../core/errors/validate';
import { abortErrorOf, addAbortListener } from '../../core/events/abort-listener';
import { lazy } from '../../core/library/lazy';
import { nextTick } from '../../core/loop/ticks';
import { destroy } from './destroy';
import { Duplex } from './duplex';
import { ERR_STREAM_DESTROYED, ERR_STREAM_PREMATURE_CLOSE, ERR_STREAM_UNABLE_TO_PIPE } from './errors';
import { finished } from './finished';
import {
  isAsyncIterable,
  isIterable,
  isNodeStream,
  isSource,
  isWebReadable,
  isWebStream,
  isWebTransform,
} from './kinds';
import { PassThrough } from './passthrough';
import { pumpToNode, pumpToWeb } from './pump';
import { Readable } from './readable';
import { hasEnded, isReadable } from './status';
import type { AnyStream, Destination, Source } from './types';

export interface PipelineOptions {
  signal?: AbortSignal | undefined;
  end?: boolean | undefined;
}
export type PipelineCallback = (error: NodeJS.ErrnoException | undefined, value?: unknown) => void;
type Failure = NodeJS.ErrnoException | undefined;

const webAbort = lazy(() => require(import('../../core/events/abort')));

/** An error that only follows from another, which is then the better one to report. */
function isConsequence(error: Failure): boolean {
  return error?.code === 'ERR_STREAM_PREMATURE_CLOSE' || error?.name === 'AbortError';
}

class Pipeline {
  readonly #callback: PipelineCallback;
  readonly #outerListener: Disposable | undefined;
  /** Made only for a stage that is a function. */
  #controller: AbortController | undefined;
  #unfinished = new Set<AnyStream>();
  /** Undo the listeners on a last stream that can still be read, whose errors are the user's again. */
  readonly #releases: (() => void)[] = [];
  #tasks = 0;
  #error: Failure;
  #value: unknown;

  constructor(callback: PipelineCallback, signal: AbortSignal | undefined) {
    this.#callback = callback;
    if (signal) this.#outerListener = addAbortListener(signal, () => this.#fail(abortErrorOf(signal)));
  }

  /** Returns the last stream. */
  join(stages: unknown[], endsLast: boolean): unknown {
    let upstream: unknown;
    for (const [index, stage] of stages.entries()) {
      const isLast = index === stages.length - 1;
      const shouldEnd = !isLast || endsLast;
      if (isNodeStream(stage)) {
        const next = stages[index + 1] as AnyStream | undefined;
        if (next?.closed || next?.destroyed) throw ERR_STREAM_UNABLE_TO_PIPE();
        this.#supervise(stage, index === 0, isLast, shouldEnd);
      }
      if (index === 0) upstream = this.#open(stage);
      else if (typeof stage === 'function') upstream = this.#apply(stage as StageFunction, upstream, index, isLast);
      else upstream = this.#feed(stage, upstream, isLast, shouldEnd);
    }
    return upstream;
  }

  get #stageOptions(): { signal: AbortSignal } {
    this.#controller ??= new (webAbort().AbortController)() as unknown as AbortController;
    return { signal: this.#controller.signal };
  }

  #supervise(stream: AnyStream, isFirst: boolean, isLast: boolean, isOwned: boolean): void {
    const onError = (error: Failure) => {
      if (error && !isConsequence(error)) this.#fail(error);
    };
    let stopWatching: (() => void) | undefined;
    if (isOwned) {
      this.#unfinished.add(stream);
      stopWatching = finished(stream, { readable: !isLast, writable: !isFirst }, (error) => {
        if (!error) this.#unfinished.delete(stream);
      });
    }
    stream.on('error', onError);
    if (!isLast || !isReadable(stream)) return;
    this.#releases.push(() => {
      stopWatching?.();
      stream.removeListener('error', onError);
    });
  }

  #open(stage: unknown): unknown {
    if (typeof stage !== 'function')
      return isIterable(stage) || isSource(stage) || isWebTransform(stage) ? stage : Duplex.from(stage);
    const source = stage(this.#stageOptions);
    if (!isIterable(source)) throw ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or Stream', 'source', source);
    return source;
  }

  #apply(stage: StageFunction, upstream: unknown, index: number, isLast: boolean): unknown {
    const result = stage(chunksOf(upstream), this.#stageOptions);
    if (!isLast) {
      if (!isAsyncIterable(result)) throw ERR_INVALID_RETURN_VALUE('AsyncIterable', `transform[${index - 1}]`, result);
      return result;
    }

    // pipeline() always returns a stream.
    const output = new PassThrough({ objectMode: true });
    const then = (result as PromiseLike<unknown> | null | undefined)?.then;
    if (typeof then === 'function') {
      const done = this.#task();
      then.call(
        result,
        (value) => {
          this.#value = value;
          output.end(typeof value === 'function' ? undefined : value);
          done();
        },
        (error) => {
          output.destroy(error);
          done(error);
        },
      );
    } else if (isAsyncIterable(result) || isWebTransform(result)) {
      this.#await(pumpToNode(chunksOf(result), output, true));
    } else {
      throw ERR_INVALID_RETURN_VALUE('AsyncIterable or Promise', 'destination', result);
    }
    this.#releases.push(finished(output, { readable: false }, () => {}));
    return output;
  }

  #feed(stage: unknown, upstream: unknown, isLast: boolean, shouldEnd: boolean): unknown {
    if (isWebStream(stage)) {
      const writable = isWebTransform(stage) ? stage.writable : (stage as WritableStream);
      this.#await(pumpToWeb(chunksOf(upstream), writable, shouldEnd));
    } else if (!isNodeStream(stage)) {
      const duplex = Duplex.from(stage);
      this.#supervise(duplex, false, isLast, shouldEnd);
      return this.#feed(duplex, upstream, isLast, shouldEnd);
    } else if (isSource(upstream)) {
      const stopWatching = this.#pipe(upstream, stage as Destination, shouldEnd);
      if (isLast && isReadable(stage)) this.#releases.push(stopWatching);
    } else {
      this.#await(pumpToNode(chunksOf(upstream), stage as Destination, shouldEnd));
    }
    return stage;
  }

  #pipe(source: Source, destination: Destination, shouldEnd: boolean): () => void {
    let isDelivered = false;
    destination.on('close', () => {
      if (!isDelivered) this.#fail(ERR_STREAM_PREMATURE_CLOSE());
    });
    source.pipe(destination, { end: false });
    const onEnd = () => {
      isDelivered = true;
      if (shouldEnd) destination.end();
    };
    if (hasEnded(source)) nextTick(onEnd);
    else source.once('end', onEnd);

    const sourceDone = this.#task();
    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      // Some streams emit 'close' while they still hold the last of their data.
      const hasMore =
        error?.code === 'ERR_STREAM_PREMATURE_CLOSE' && state?.ended && !state.errored && !state.errorEmitted;
      if (hasMore && !state.destroyed) source.once('end', sourceDone).once('error', sourceDone);
      else sourceDone(error);
    });
    const destinationDone = shouldEnd ? this.#task() : (error: Failure) => error && this.#fail(error);
    return finished(destination, { readable: false, writable: true }, destinationDone);
  }

  #await(work: Promise<void>): void {
    const done = this.#task();
    work.then(() => done(), done);
  }

  /** The callback waits until the returned function has been called. */
  #task(): (error?: Failure) => void {
    this.#tasks++;
    return (error) => {
      const isLast = --this.#tasks === 0;
      if (error) this.#fail(error);
      if (!isLast) return;
      this.#shutDown();
      if (!this.#error) for (const release of this.#releases) release();
      nextTick(this.#callback, this.#error, this.#value);
    };
  }

  #fail(error: NodeJS.ErrnoException): void {
    if (!this.#error || (isConsequence(this.#error) && !(isConsequence(error) && this.#error.name === 'AbortError')))
      this.#error = error;
    this.#shutDown();
  }

  #shutDown(): void {
    for (const stream of this.#unfinished) {
      this.#unfinished.delete(stream);
      destroy(stream, this.#error ?? ERR_STREAM_DESTROYED('pipe'));
    }
    this.#outerListener?.[Symbol.dispose]();
    this.#controller?.abort();
  }
}

type StageFunction = (source: unknown, options: { signal: AbortSignal }) => unknown;

function chunksOf(stage: unknown): AsyncIterable<unknown> | Iterable<unknown> {
  if (isIterable(stage) || isWebReadable(stage)) return stage as AsyncIterable<unknown>;
  if (isWebTransform(stage)) return stage.readable;
  if (isSource(stage)) return Readable.prototype[Symbol.asyncIterator].call(stage as Readable);
  throw ERR_INVALID_ARG_TYPE('val', ['Readable', 'Iterable', 'AsyncIterable'], stage);
}

export function runPipeline(args: unknown[], callback: PipelineCallback, options?: PipelineOptions): unknown {
  const stages = args.length === 1 && Array.isArray(args[0]) ? args[0] : args;
  if (stages.length < 2) throw ERR_MISSING_ARGS('streams');
  checkAbortSignal(options?.signal, 'options.signal');
  return new Pipeline(callback, options?.signal).join(stages, options?.end !== false);
}

export function pipeline(...args: unknown[]): unknown {
  const callback = args.pop();
  checkFunction(callback, 'streams[stream.length - 1]');
  return runPipeline(args, callback);
}
