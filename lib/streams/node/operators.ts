// The methods of Readable that mirror an array's. Each is called with the stream as `this`.

import { ERR_MISSING_ARGS, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkAbortSignal, checkFunction, checkInteger, checkObject } from '../../core/errors/validate';
import { AbortController, AbortSignal } from '../../core/events/abort';
import { abortErrorOf, addAbortListener } from '../../core/events/abort-listener';
import { Queue } from '../../core/util/queue';
import { addAbortSignal } from './abort';
import { compose as composeStreams } from './compose';
import { finished } from './finished';
import { isThenable } from './kinds';
import type { Readable } from './readable';
import { readableFrom } from './readable-from';

type Signal = globalThis.AbortSignal;
type Visitor = (value: unknown, options: { signal: Signal }) => unknown;

interface Options {
  signal?: Signal | undefined;
  concurrency?: number;
  highWaterMark?: number;
}

/** What a visitor returns to leave a value out. */
const SKIP = Symbol('skip');

function signalOf(options: Options | null | undefined): Signal | undefined {
  if (options != null) checkObject(options as unknown, 'options');
  const signal = options?.signal ?? undefined;
  checkAbortSignal(signal, 'options.signal');
  return signal;
}

function throwIfAborted(signal: Signal | undefined): void {
  if (signal?.aborted) throw abortErrorOf(signal);
}

/** Lets one task sleep until another has changed something. */
class Wakeup {
  #resolve: (() => void) | undefined;

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  notify(): void {
    this.#resolve?.();
    this.#resolve = undefined;
  }
}

/** Checks its arguments at once, and reads nothing until it is iterated. */
function mapped(source: Readable, visit: Visitor, options: Options | undefined): AsyncGenerator<unknown> {
  checkFunction(visit, 'fn');
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  checkInteger(concurrency, 'options.concurrency', 1);
  const spare = Math.floor(options?.highWaterMark ?? concurrency - 1);
  checkInteger(spare, 'options.highWaterMark', 0);
  return mapInOrder(source, visit, concurrency, concurrency + spare, signal);
}

/** Runs up to `concurrency` visits at once, and holds up to `capacity` results that are not yet taken. */
async function* mapInOrder(
  source: Readable,
  visit: Visitor,
  concurrency: number,
  capacity: number,
  outer: Signal | undefined,
) {
  const signal = AbortSignal.any((outer ? [outer] : []) as never) as unknown as Signal;
  const results = new Queue<unknown>();
  const forProducer = new Wakeup();
  const forConsumer = new Wakeup();
  let running = 0;
  let isStopped = false;
  let isExhausted = false;

  const onSettled = () => {
    running--;
    forProducer.notify();
  };
  const onRejected = () => {
    isStopped = true;
    onSettled();
  };
  const offer = (result: unknown) => {
    if (isThenable(result)) {
      running++;
      result.then(onSettled, onRejected);
    }
    results.push(result);
    forConsumer.notify();
  };
  const produce = async () => {
    try {
      for await (const value of source) {
        if (isStopped) return;
        throwIfAborted(signal);
        const result = visit(value, { signal });
        if (result !== SKIP) offer(isThenable(result) ? Promise.resolve(result) : result);
        while (!isStopped && (running >= concurrency || results.size >= capacity)) await forProducer.wait();
      }
    } catch (error) {
      offer(Promise.reject(error));
    } finally {
      isExhausted = true;
      forConsumer.notify();
    }
  };

  produce();
  try {
    while (results.size > 0 || !isExhausted) {
      if (results.size === 0) {
        await forConsumer.wait();
        continue;
      }
      const result = await results.peek();
      throwIfAborted(signal);
      if (result !== SKIP) yield result;
      results.shift();
      forProducer.notify();
    }
  } finally {
    isStopped = true;
    forProducer.notify();
  }
}

function filtered(source: Readable, test: Visitor, options: Options | undefined): AsyncGenerator<unknown> {
  checkFunction(test, 'fn');
  return mapped(source, async (value, extra) => ((await test(value, extra)) ? value : SKIP), options);
}

function countOf(value: unknown): number {
  const count = Number(value) || 0;
  if (count < 0) throw ERR_OUT_OF_RANGE('number', '>= 0', count);
  return count;
}

async function* flattened(lists: AsyncIterable<unknown>): AsyncGenerator<unknown> {
  for await (const list of lists) yield* list as AsyncIterable<unknown>;
}

/** The values from position `start` up to `end`. It reads none beyond. */
async function* sliced(source: Readable, start: number, end: number, signal: Signal | undefined) {
  throwIfAborted(signal);
  let position = 0;
  for await (const value of source) {
    throwIfAborted(signal);
    if (position >= start && position < end) yield value;
    if (++position >= end) return;
  }
}

export const operators = {
  map(this: Readable, fn: Visitor, options?: Options): Readable {
    return readableFrom(mapped(this, fn, options));
  },

  filter(this: Readable, fn: Visitor, options?: Options): Readable {
    return readableFrom(filtered(this, fn, options));
  },

  flatMap(this: Readable, fn: Visitor, options?: Options): Readable {
    return readableFrom(flattened(mapped(this, fn, options)));
  },

  drop(this: Readable, limit: unknown, options?: Options): Readable {
    const signal = signalOf(options);
    return readableFrom(sliced(this, countOf(limit), Number.POSITIVE_INFINITY, signal));
  },

  take(this: Readable, limit: unknown, options?: Options): Readable {
    const signal = signalOf(options);
    return readableFrom(sliced(this, 0, countOf(limit), signal));
  },

  compose(this: Readable, stage: unknown, options?: Options): Readable {
    const signal = signalOf(options);
    const composed = composeStreams(this, stage);
    return signal ? addAbortSignal(signal, composed) : composed;
  },

  async forEach(this: Readable, fn: Visitor, options?: Options): Promise<void> {
    checkFunction(fn, 'fn');
    const visit: Visitor = async (value, extra) => {
      await fn(value, extra);
      return SKIP;
    };
    await mapped(this, visit, options).next();
  },

  async find(this: Readable, fn: Visitor, options?: Options): Promise<unknown> {
    for await (const value of filtered(this, fn, options)) return value;
  },

  async some(this: Readable, fn: Visitor, options?: Options): Promise<boolean> {
    for await (const _ of filtered(this, fn, options)) return true;
    return false;
  },

  async every(this: Readable, fn: Visitor, options?: Options): Promise<boolean> {
    checkFunction(fn, 'fn');
    for await (const _ of filtered(this, async (value, extra) => !(await fn(value, extra)), options)) return false;
    return true;
  },

  async toArray(this: Readable, options?: Options): Promise<unknown[]> {
    const signal = signalOf(options);
    const values: unknown[] = [];
    for await (const value of this) {
      throwIfAborted(signal);
      values.push(value);
    }
    return values;
  },

  async reduce(this: Readable, reducer: unknown, initial?: unknown, options?: Options): Promise<unknown> {
    checkFunction(reducer, 'reducer');
    const outer = signalOf(options);
    if (outer?.aborted) {
      const error = abortErrorOf(outer);
      await new Promise((resolve) => finished(this.destroy(error), resolve));
      throw error;
    }
    const controller = new AbortController();
    const listening = outer && addAbortListener(outer, () => controller.abort());
    let hasTotal = arguments.length > 1;
    let total = initial;
    try {
      for await (const value of this) {
        throwIfAborted(outer);
        total = hasTotal ? await reducer(total, value, { signal: controller.signal }) : value;
        hasTotal = true;
      }
    } finally {
      listening?.[Symbol.dispose]();
      controller.abort();
    }
    if (hasTotal) return total;
    throw Object.assign(ERR_MISSING_ARGS('reduce'), { message: 'Reduce of an empty stream requires an initial value' });
  },
};
