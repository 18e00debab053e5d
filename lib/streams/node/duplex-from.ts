// Duplex.from(): a Duplex around nearly anything that gives or takes data.

import { FastBuffer } from '../../core/buffer/buffer';
import { AbortError, ERR_INVALID_ARG_TYPE, ERR_INVALID_RETURN_VALUE } from '../../core/errors/common';
import { AbortController } from '../../core/events/abort';
import { nextTick } from '../../core/loop/ticks';
import { forwardReads, forwardWrites } from './bridge';
import { destroy } from './destroy';
import { Duplex } from './duplex';
import { finished } from './finished';
import {
  isAsyncIterable,
  isDestination,
  isIterable,
  isSource,
  isThenable,
  isWebReadable,
  isWebWritable,
} from './kinds';
import { Readable } from './readable';
import { feedFromIterator, readableAround } from './readable-from';
import { isReadable, isWritable } from './status';
import type { Callback, Destination, Source } from './types';
import { Writable } from './writable';
import { ignore } from './writing';

const ACCEPTED = [
  'Blob',
  'ReadableStream',
  'WritableStream',
  'Stream',
  'Iterable',
  'AsyncIterable',
  'Function',
  '{ readable, writable } pair',
  'Promise',
];

type Body = (source: AsyncIterable<unknown>, options: { signal: unknown }) => unknown;

/** `name` is what an error calls the body. */
export function duplexFrom(body: unknown, name: string): Duplex {
  const candidate: unknown = body;
  if (isSource(body) && typeof Reflect.get(body, 'write') === 'function') return body as Duplex;
  if (isSource(candidate) || isWebReadable(body)) return fromPair(body, undefined);
  if (isDestination(body) || isWebWritable(body)) return fromPair(undefined, body);
  if (typeof body === 'function') return fromFunction(body as Body, name);
  if (typeof body === 'string' || body instanceof FastBuffer) return fromIterable([body]);
  if (isIterable(body)) return fromIterable(body);
  if (isThenable(body)) return fromPromise(body);

  const shape = Object(body) as { readable?: unknown; writable?: unknown } & Partial<Blob>;
  if (typeof shape.arrayBuffer === 'function' && typeof shape.slice === 'function')
    return fromPromise(shape.arrayBuffer());
  if (typeof shape.readable === 'object' || typeof shape.writable === 'object')
    return fromPair(shape.readable, shape.writable);
  throw ERR_INVALID_ARG_TYPE(name, ACCEPTED, body);
}

function feed(duplex: Duplex, iterable: Iterable<unknown> | AsyncIterable<unknown>): Duplex {
  const isAsync = isAsyncIterable(iterable);
  feedFromIterator(duplex, isAsync ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator](), isAsync);
  return duplex;
}

function fromIterable(iterable: Iterable<unknown> | AsyncIterable<unknown>): Duplex {
  return feed(new Duplex({ objectMode: true, highWaterMark: 1, writable: false }), iterable);
}

function fromPromise(promise: PromiseLike<unknown>): Duplex {
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value != null) duplex.push(value);
      duplex.push(null);
    },
    (error) => destroy(duplex, error),
  );
  return duplex;
}

/** Turns writes into an async iterable. A write completes when the iteration takes it. */
class Inlet {
  readonly controller = new AbortController();
  #next = Promise.withResolvers<{ chunk?: unknown; isEnd: boolean; taken: Callback }>();
  /** It is 'left' if the function has broken out of its loop. */
  #iteration: 'unbegun' | 'reading' | 'left' | 'ended' = 'unbegun';

  async *chunks(): AsyncGenerator<unknown> {
    this.#iteration = 'reading';
    try {
      for (;;) {
        const { chunk, isEnd, taken } = await this.#next.promise;
        this.#next = Promise.withResolvers();
        nextTick(taken);
        if (isEnd) {
          this.#iteration = 'ended';
          return;
        }
        const { aborted, reason } = this.controller.signal;
        if (aborted) throw new AbortError(undefined, { cause: reason });
        yield chunk;
      }
    } finally {
      if (this.#iteration === 'reading') this.#iteration = 'left';
    }
  }

  /** Once the function is done, a writer must not wait for it to take more. */
  async close(stream: Duplex): Promise<void> {
    if (this.#iteration === 'reading' || this.#iteration === 'ended' || stream.destroyed) return;
    if (!stream.writableEnded) stream.destroy(this.#iteration === 'left' ? new AbortError() : undefined);
    else for await (const _ of this.chunks());
  }

  /** For a generator that has returned: end() need not wait for it, unless a chunk comes first. */
  waiveEnd(): void {
    this.#next.promise.then(({ isEnd, taken }) => isEnd && this.#iteration !== 'ended' && nextTick(taken));
  }

  /** The options that make a stream write here. `final` is called once the iteration has seen the end. */
  hooks(final: (callback: Callback) => void) {
    return {
      objectMode: true,
      write: (chunk: unknown, _encoding: string, taken: Callback) => this.#next.resolve({ chunk, isEnd: false, taken }),
      final: (callback: Callback) => this.#next.resolve({ isEnd: true, taken: () => final(callback) }),
      destroy: (error: Error | null, callback: Callback) => {
        this.controller.abort(error ?? undefined);
        // Wakes an iteration that waits for a write, so that it can fail.
        this.#next.resolve({ isEnd: false, taken() {} });
        callback(error);
      },
    };
  }
}

function fromFunction(body: Body, name: string): Duplex {
  const inlet = new Inlet();
  const result = body(inlet.chunks(), { signal: inlet.controller.signal });
  if (isSource(result) && typeof Reflect.get(result, 'write') === 'function') return result as Duplex;
  if (isIterable(result)) {
    const transform = new Duplex({ highWaterMark: 1, ...inlet.hooks((callback) => callback()) });
    transform.once('end', () => inlet.waiveEnd());
    return feed(transform, result);
  }
  if (!isThenable(result)) throw ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or AsyncFunction', name, result);

  const hasSucceeded = Promise.resolve(result)
    .then((value) => {
      if (value != null) throw ERR_INVALID_RETURN_VALUE('nully', 'body', value);
      inlet.close(duplex).catch(ignore);
      return true;
    })
    .catch((error) => destroy(duplex, error));
  const final = (callback: Callback) => hasSucceeded.then((isSuccess) => isSuccess && nextTick(callback));
  const duplex = new Duplex({ readable: false, ...inlet.hooks(final) });
  return duplex;
}

function asSource(given: unknown): Source {
  if (isWebReadable(given)) return Readable.fromWeb(given);
  if (!isSource(given)) return duplexFrom(given, 'body.readable');
  return typeof given.read === 'function' ? given : readableAround(given);
}

function asDestination(given: unknown): Destination {
  if (isWebWritable(given)) return Writable.fromWeb(given);
  return isDestination(given) ? given : duplexFrom(given, 'body.writable');
}

function fromPair(readable: unknown, writable: unknown): Duplex {
  const source = readable ? asSource(readable) : undefined;
  const target = writable ? asDestination(writable) : undefined;
  const duplex = new Duplex({
    readableObjectMode: Boolean(source?.readableObjectMode),
    writableObjectMode: Boolean(target?.writableObjectMode),
    readable: Boolean(isReadable(source)),
    writable: Boolean(isWritable(target)),
  });

  const open = new Set<unknown>();
  let onAllClosed: Callback | undefined;
  const follow = (side: unknown) => {
    open.add(side);
    finished(side, (error) => {
      open.delete(side);
      if (!duplex.destroyed) return error && duplex.destroy(error);
      if (open.size === 0) onAllClosed?.(error);
    });
  };
  if (target && duplex.writable) {
    follow(target);
    forwardWrites(duplex, target, target);
  }
  if (source && duplex.readable) {
    if (!open.has(source)) follow(source);
    forwardReads(duplex, source);
  }

  duplex._destroy = (error, callback) => {
    if (open.size === 0) return callback(error);
    const isComplete = source ? duplex.readableEnded : duplex.writableFinished;
    const cause = error ?? (isComplete ? null : new AbortError());
    onAllClosed = (later) => callback(cause ?? (later?.name === 'AbortError' ? null : later));
    for (const side of [...open]) destroy(side, cause);
  };
  return duplex;
}
