// Readables that draw on something else: an iterable or a legacy stream.

import { FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { nextTick } from '../../core/loop/ticks';
import { destroy } from './destroy';
import { combineErrors, ERR_STREAM_NULL_VALUES } from './errors';
import { isAsyncIterable, isIterable, isThenable } from './kinds';
import { fail } from './lifecycle';
import { Readable, type ReadableOptions } from './readable';
import type { AnyStream, Callback } from './types';

type AnyIterator = Iterator<unknown> | AsyncIterator<unknown>;

export function readableFrom(iterable: unknown, options?: ReadableOptions): Readable {
  if (typeof iterable === 'string' || iterable instanceof FastBuffer) {
    const whole = new Readable({ objectMode: true, ...options });
    whole._read = () => {
      whole.push(iterable);
      whole.push(null);
    };
    return whole;
  }
  if (!isIterable(iterable)) throw ERR_INVALID_ARG_TYPE('iterable', ['Iterable'], iterable);
  const iterator = iteratorOf(iterable);
  const stream = new Readable({ objectMode: true, highWaterMark: 1, ...options });
  feedFromIterator(stream, iterator, isAsyncIterable(iterable));
  return stream;
}

function iteratorOf(iterable: Iterable<unknown> | AsyncIterable<unknown>): AnyIterator {
  return isAsyncIterable(iterable) ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator]();
}

export function feedFromIterator(stream: Readable, iterator: AnyIterator, isAsync: boolean): void {
  let isPulling = false;
  let isExhausted = false;

  // It awaits only what is a promise, so an array costs no microtasks.
  async function pull(): Promise<void> {
    isPulling = true;
    try {
      for (let wantsMore = true; wantsMore; ) {
        const step = (isAsync ? await iterator.next() : iterator.next()) as IteratorResult<unknown>;
        if (step.done) {
          isExhausted = true;
          stream.push(null);
          return;
        }
        const value = isThenable(step.value) ? await step.value : step.value;
        if (value === null) throw ERR_STREAM_NULL_VALUES();
        wantsMore = stream.push(value);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  async function release(error: Error | null): Promise<void> {
    if (isExhausted && !error) return;
    if (error && typeof iterator.throw === 'function') {
      const { value, done } = await iterator.throw(error);
      await value;
      if (done) return;
    }
    if (typeof iterator.return === 'function') await (await iterator.return()).value;
  }

  stream._read = () => {
    if (!isPulling) pull();
  };
  const destroyOwn = stream._destroy;
  stream._destroy = (error: Error | null, callback: Callback) => {
    destroyOwn.call(stream, error, (ownError) => {
      const cause = ownError ?? error;
      release(cause).then(
        () => nextTick(callback, cause),
        (later) => nextTick(callback, combineErrors(cause, later) as Error),
      );
    });
  };
}

export function readableAround(source: AnyStream, options?: ReadableOptions): Readable {
  return new Readable({
    objectMode: source.readableObjectMode ?? Reflect.get(source, 'objectMode') ?? true,
    ...options,
    destroy(error, callback) {
      destroy(source, error);
      callback(error);
    },
  }).wrap(source);
}

export function feedFromLegacy(stream: Readable, source: AnyStream): void {
  let isPaused = false;
  source.on('data', (chunk: unknown) => {
    if (stream.push(chunk) || !source.pause) return;
    isPaused = true;
    source.pause();
  });
  source.on('end', () => stream.push(null));
  source.on('error', (error: unknown) => fail(stream, error));
  for (const name of ['close', 'destroy']) source.on(name, () => stream.destroy());
  stream._read = () => {
    if (!isPaused || !source.resume) return;
    isPaused = false;
    source.resume();
  };
  for (const [name, method] of Object.entries(source)) {
    if (typeof method === 'function' && Reflect.get(stream, name) === undefined)
      Reflect.set(stream, name, method.bind(source));
  }
}
