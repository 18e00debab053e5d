// How a stream does something later.
//
// later() is a microtask, for the steps whose timing the standard fixes. soon() is for those that it leaves open, such
// as a pipe's: they run once no script is on the stack, which inside a job is as soon as that job returns.

import { type AsyncContext, enterContext } from '../../core/loop/context';
import { react, resolvedWith } from '../../core/loop/promises';
import { nextTick } from '../../core/loop/ticks';

type Step<Target, Value = unknown> = (target: Target, value: Value) => void;

interface Errand {
  step: Step<never, never>;
  target: unknown;
  context: AsyncContext;
  next: Errand | undefined;
}

const RESOLVED = resolvedWith(undefined);

/** What soon() was given during this job, as a ring: the first follows the last. */
let lastErrand: Errand | undefined;
let isInJob = false;

export const isObject = (value: unknown): value is object =>
  typeof value === 'object' ? value !== null : typeof value === 'function';

function rethrow(error: unknown): never {
  throw error;
}

function perform(step: Step<never, never>, target: unknown, value: unknown): void {
  try {
    step(target as never, value as never);
  } catch (error) {
    // From a listener of a Node stream, for which it is an uncaught exception.
    nextTick(rethrow, error);
  }
}

function runJob(step: Step<never, never>, target: unknown, value: unknown): void {
  isInJob = true;
  perform(step, target, value);
  for (let last = lastErrand; last !== undefined; last = lastErrand) {
    const first = last.next as Errand;
    if (first === last) lastErrand = undefined;
    else last.next = first.next;
    enterContext(first.context);
    perform(first.step, first.target, undefined);
  }
  isInJob = false;
}

/** Calls `step(target, value)` in a microtask. */
export function later<T, V = undefined>(step: Step<T, V>, target: T, value?: V): void {
  react(RESOLVED, () => runJob(step, target, value));
}

/** As later(), at the end of a chain of `turns` microtasks. */
export function afterTurns<T, V = undefined>(turns: number, step: Step<T, V>, target: T, value?: V): void {
  if (turns > 1) react(RESOLVED, () => afterTurns(turns - 1, step, target, value));
  else later(step, target, value);
}

export function soon<T>(step: (target: T) => void, target: T, context: AsyncContext): void {
  const errand: Errand = { step, target, context, next: undefined };
  if (!isInJob) {
    later(runErrand, errand);
    return;
  }
  const last = lastErrand ?? errand;
  errand.next = last.next;
  last.next = errand;
  lastErrand = errand;
}

function runErrand({ step, target, context }: Errand): void {
  enterContext(context);
  step(target as never, undefined as never);
}

/** Awaits what a script's callback returned. */
export function when<T>(result: unknown, target: T, onFulfilled: Step<T>, onRejected: Step<T>): void {
  if (isObject(result)) awaitObject(result, target, onFulfilled, onRejected);
  else later(onFulfilled, target, result);
}

// Apart from when(), which would otherwise allocate these closures' variables on every call.
function awaitObject<T>(result: object, target: T, onFulfilled: Step<T>, onRejected: Step<T>): void {
  try {
    react(
      resolvedWith(result),
      (value) => runJob(onFulfilled, target, value),
      (reason) => runJob(onRejected, target, reason),
    );
  } catch (error) {
    later(onRejected, target, error);
  }
}
