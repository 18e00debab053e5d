// node:timers/promises.

import { AbortError, ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../errors/common';
import { checkAbortSignal, checkBoolean, checkNumber, checkObject } from '../errors/validate';
import { lazy } from '../library/lazy';
import * as immediates from './immediates';
import * as timers from './timers';

interface Options {
  signal?: AbortSignal | undefined;
  ref?: boolean | undefined;
}

const aborts = lazy(() => require(import('../events/abort-listener')));

function abortError(signal: AbortSignal): AbortError {
  return new AbortError(undefined, { cause: signal.reason });
}

function checkArguments(delay: unknown, options: Options): void {
  if (delay !== undefined) checkNumber(delay, 'delay');
  checkObject(options, 'options');
  checkAbortSignal(options.signal, 'options.signal');
  if (options.ref !== undefined) checkBoolean(options.ref, 'options.ref');
  if (options.signal?.aborted) throw abortError(options.signal);
}

type Start = (callback: () => void, delay?: number) => Disposable & { unref(): unknown };

function wait<T>(start: Start, delay: number | undefined, value: T, options: Options): Promise<T> {
  return new Promise((resolve, reject) => {
    checkArguments(delay, options);
    const { signal } = options;
    const timer = start(() => {
      listener?.[Symbol.dispose]();
      resolve(value);
    }, delay);
    if (options.ref === false) timer.unref();
    const listener =
      signal &&
      aborts().addAbortListener(signal, () => {
        timer[Symbol.dispose]();
        reject(abortError(signal));
      });
  });
}

export function setTimeout<T>(delay?: number, value?: T, options: Options = {}): Promise<T | undefined> {
  return wait(timers.setTimeout, delay, value, options);
}

export function setImmediate<T>(value?: T, options: Options = {}): Promise<T | undefined> {
  return wait(immediates.setImmediate, undefined, value, options);
}

export async function* setInterval<T>(delay?: number, value?: T, options: Options = {}): AsyncGenerator<T | undefined> {
  checkArguments(delay, options);
  const { signal } = options;
  let owed = 0;
  let wake: (() => void) | undefined;
  const timer = timers.setInterval(() => {
    owed++;
    wake?.();
  }, delay);
  if (options.ref === false) timer.unref();
  const listener =
    signal &&
    aborts().addAbortListener(signal, () => {
      timer.close();
      wake?.();
    });
  try {
    for (;;) {
      for (; owed > 0; owed--) yield value;
      if (signal?.aborted) throw abortError(signal);
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  } finally {
    timer.close();
    listener?.[Symbol.dispose]();
  }
}

class Scheduler {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  yield(): Promise<unknown> {
    if (this !== scheduler) throw ERR_INVALID_THIS('Scheduler');
    return setImmediate();
  }

  wait(delay: number, options?: Options): Promise<unknown> {
    if (this !== scheduler) throw ERR_INVALID_THIS('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

export const scheduler: Scheduler = Object.create(Scheduler.prototype);
