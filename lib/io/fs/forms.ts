// Each operation is written once, as a function whose first argument says in which form it runs: it
// checks the other arguments and ends in perform(). The three public functions derive from it.

import { checkFunction } from '../../core/errors/validate';
import { nextTick } from '../../core/loop/ticks';
import * as blocking from '../../native/fs';
import * as pooled from '../../native/fs-pooled';

export const SYNC = Symbol('sync');
export const PROMISE = Symbol('promise');
export type Callback = (error: unknown, ...results: unknown[]) => void;
export type Form = typeof SYNC | typeof PROMISE | Callback;

/** The value itself, a promise of it, or nothing if a callback gets it. */
export type Outcome<T> = T | Promise<T> | undefined;
export type Operation<T = unknown> = (form: Form, ...args: never[]) => Outcome<T>;

type Calls = typeof blocking;
type CallTable = Record<keyof Calls, (...args: unknown[]) => never>;

export function perform<Name extends keyof Calls>(
  form: Form,
  name: Name,
  ...args: Parameters<Calls[Name]>
): Outcome<ReturnType<Calls[Name]>> {
  if (form === SYNC) return (blocking as unknown as CallTable)[name](...args);
  if (form === PROMISE) return (pooled as CallTable)[name](...args);
  checkFunction(form, 'cb');
  return (pooled as CallTable)[name](...args, form);
}

/** Passes the result of `start` through `shape` the moment it arrives. */
export function shaped<Raw, T>(form: Form, start: (form: Form) => Outcome<Raw>, shape: (raw: Raw) => T): Outcome<T> {
  if (form === SYNC) return shape(start(SYNC) as Raw);
  if (form === PROMISE) {
    return new Promise((resolve, reject) => {
      shaped((error, result) => (error ? reject(error) : resolve(result as T)), start, shape);
    });
  }
  checkFunction(form, 'cb');
  start((error, raw) => {
    if (error) return form(error);
    let result: T;
    try {
      result = shape(raw as Raw);
    } catch (failure) {
      return form(failure);
    }
    form(null, result);
  });
  return undefined;
}

/** Ends an operation that has no need of the system. */
export function immediately<T>(form: Form, result: T): Outcome<T> {
  if (form === SYNC) return result;
  if (form === PROMISE) return Promise.resolve(result);
  checkFunction(form, 'cb');
  nextTick(form, null, result);
  return undefined;
}

/** An operation of several steps, which waits for each with `yield* step(...)`. */
export type Steps<T> = Generator<(form: Form) => unknown, T, unknown>;

export function* step<T>(start: (form: Form) => Outcome<T>): Steps<T> {
  return (yield start) as T;
}

export function runSteps<T>(form: Form, steps: Steps<T>): Outcome<T> {
  if (form === SYNC) return runBlocking(steps);
  if (form === PROMISE) return runAwaiting(steps);
  checkFunction(form, 'cb');
  // On a tick, so that what the callback throws is not taken for a rejection.
  runAwaiting(steps).then(
    (result) => (result === undefined ? nextTick(form, null) : nextTick(form, null, result)),
    (error) => nextTick(form, error),
  );
  return undefined;
}

function runBlocking<T>(steps: Steps<T>): T {
  let next = steps.next();
  while (!next.done) {
    let result: unknown;
    try {
      result = next.value(SYNC);
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(result);
  }
  return next.value;
}

async function runAwaiting<T>(steps: Steps<T>): Promise<T> {
  let next = steps.next();
  while (!next.done) {
    const start = next.value;
    next = await Promise.try(start, PROMISE).then(
      (result) => steps.next(result),
      (error) => steps.throw(error),
    );
  }
  return next.value;
}

function presented<F extends object>(publicFunction: F, name: string, length: number): F {
  return Object.defineProperties(publicFunction, { name: { value: name }, length: { value: Math.max(length, 0) } });
}

export function syncForm<T>(operation: Operation<T>): (...args: unknown[]) => T {
  const run = (...args: unknown[]) => operation(SYNC, ...(args as never[])) as T;
  return presented(run, `${operation.name}Sync`, operation.length - 1);
}

/** The callback is the last function after the `required` arguments. */
export function callbackForm(operation: Operation, required: number): (...args: unknown[]) => void {
  const most = operation.length - 1;
  function run(...args: unknown[]): void {
    let at = Math.max(required, Math.min(args.length - 1, most));
    while (at > required && typeof args[at] !== 'function') at--;
    const callback = args[at];
    if (typeof callback === 'function') args[at] = undefined;
    // If it is no function, the operation says so once the other arguments have passed.
    operation(callback as Callback, ...(args as never[]));
  }
  return presented(run, operation.name, operation.length);
}

export function promiseForm<T>(operation: Operation<T>): (...args: unknown[]) => Promise<T> {
  async function run(...args: unknown[]): Promise<T> {
    try {
      return (await operation(PROMISE, ...(args as never[]))) as T;
    } catch (error) {
      // An error from the thread pool has no frames. Here it can have those that await it.
      if (error instanceof Error && 'syscall' in error) Error.captureStackTrace(error);
      throw error;
    }
  }
  return presented(run, operation.name, operation.length - 1);
}

/** node:fs's callback forms as they were made, to tell whether a program has patched one. */
export const originals: Record<string, unknown> = {};
