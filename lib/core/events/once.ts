// events.once() and events.on(): events as a promise and as an async iterator.

import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkAbortSignal, checkInteger, checkObject } from '../errors/validate';
import { Queue } from '../util/queue';
import { abortErrorOf, addAbortListener } from './abort-listener';
import type { EventEmitter, EventName, Listener } from './emitter';

export interface OnOptions {
  signal?: AbortSignal | undefined;
  /** The events that end the iteration. */
  close?: EventName[];
  highWaterMark?: number;
  lowWaterMark?: number;
  highWatermark?: number;
  lowWatermark?: number;
}

/** A group of listeners on an EventEmitter or an EventTarget, which are removed together. */
class Subscription {
  readonly #source: EventEmitter & EventTarget;
  readonly #undo: (() => void)[] = [];

  constructor(source: unknown, signal: AbortSignal | undefined) {
    checkAbortSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortErrorOf(signal);
    this.#source = source as EventEmitter & EventTarget;
    if (typeof this.#source?.on !== 'function' && typeof this.#source?.addEventListener !== 'function')
      throw ERR_INVALID_ARG_TYPE('emitter', 'EventEmitter', source);
  }

  listen(name: EventName, listener: Listener, method: 'on' | 'once' = 'on'): void {
    const source = this.#source;
    if (typeof source.on === 'function') {
      source[method](name, listener);
      this.#undo.push(() => source.removeListener(name, listener));
    } else {
      source.addEventListener(name as string, listener as () => void);
      this.#undo.push(() => source.removeEventListener(name as string, listener as () => void));
    }
  }

  /** On an EventTarget, 'error' is an event like any other. */
  listenForFailure(name: EventName, signal: AbortSignal | undefined, fail: (error: unknown) => void): void {
    if (name !== 'error' && typeof this.#source.on === 'function') this.listen('error', fail);
    if (signal) this.#undo.push(addAbortListener(signal, () => fail(abortErrorOf(signal)))[Symbol.dispose]);
  }

  cancel(): void {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

// Async, so that it settles in the same microtask as Node's. merge-streams races it against finished().
export async function once(
  emitter: unknown,
  name: EventName,
  options: { signal?: AbortSignal | undefined } = {},
): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    checkObject(options as unknown, 'options');
    const subscription = new Subscription(emitter, options.signal);
    const onEvent = (...args: unknown[]) => {
      subscription.cancel();
      resolve(args);
    };
    subscription.listen(name, onEvent, 'once');
    subscription.listenForFailure(name, options.signal, (error) => {
      subscription.cancel();
      reject(error);
    });
  });
}

export function on(emitter: unknown, name: EventName, options: OnOptions = {}): AsyncIterableIterator<unknown[]> {
  return iterateEvents(emitter, name, options, (args) => args);
}

const asyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

/** Yields what `select` makes of each event's arguments. */
export function iterateEvents<T>(
  emitter: unknown,
  name: EventName,
  options: OnOptions,
  select: (args: unknown[]) => T,
): AsyncIterableIterator<T> {
  checkObject(options as unknown, 'options');
  const subscription = new Subscription(emitter, options.signal);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  checkInteger(high, 'options.highWaterMark', 1);
  checkInteger(low, 'options.lowWaterMark', 1);

  const source = emitter as { pause(): void; resume(): void };
  const backlog = new Queue<T>();
  const waiting = new Queue<PromiseWithResolvers<IteratorResult<T>>>();
  let failure: { error: unknown } | undefined;
  let isPaused = false;
  let isClosed = false;

  const close = (): Promise<IteratorResult<T>> => {
    isClosed = true;
    subscription.cancel();
    for (const waiter of waiting.drain()) waiter.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  };
  const fail = (error: unknown) => {
    if (waiting.size > 0) waiting.shift()?.reject(error);
    else failure = { error };
    close();
  };

  subscription.listen(name, (...args: unknown[]) => {
    const value = select(args);
    if (waiting.size > 0) return waiting.shift()?.resolve({ value, done: false });
    backlog.push(value);
    if (isPaused || backlog.size <= high) return;
    isPaused = true;
    source.pause();
  });
  subscription.listenForFailure(name, options.signal, fail);
  for (const closing of options.close ?? []) subscription.listen(closing, close);

  return {
    __proto__: asyncIteratorPrototype,
    next(): Promise<IteratorResult<T>> {
      if (backlog.size > 0) {
        const value = backlog.shift() as T;
        if (isPaused && backlog.size < low) {
          isPaused = false;
          if (!isClosed) source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (isClosed) return close();
      const waiter = Promise.withResolvers<IteratorResult<T>>();
      waiting.push(waiter);
      return waiter.promise;
    },
    return: close,
    throw(error: unknown) {
      if (!(error instanceof Error)) throw ERR_INVALID_ARG_TYPE('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  } as unknown as AsyncIterableIterator<T>;
}
