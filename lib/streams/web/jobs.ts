// How a stream does something later, without a closure or a promise of its own for each step.
//
// later() is a microtask, for the steps whose timing the standard fixes. soon() is for those that it leaves open, such
// as a pipe's: they run once no script is on the stack, which inside a job is as soon as that job returns.

import { type AsyncContext, enterContext } from '../../core/loop/context';
import { react, resolvedWith } from '../../core/loop/promises';
import { nextTick } from '../../core/loop/ticks';

type Step<Target, Value = unknown> = (target: Target, value: Value) => void;

interface Job {
  step: Step<never, never>;
  target: unknown;
  /** The step's second argument or, for soon(), the async context. */
  value: unknown;
  /** How many microtasks it still waits for. */
  turns: number;
  next: Job | undefined;
}

const RESOLVED = resolvedWith(undefined);

// Each job of the first list has one microtask. Both are first in, first out, so the two always pair up.
let firstLater: Job | undefined;
let lastLater: Job | undefined;
let firstSoon: Job | undefined;
let lastSoon: Job | undefined;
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
  for (let job = firstSoon; job !== undefined; job = firstSoon) {
    firstSoon = job.next;
    job.next = undefined;
    if (firstSoon === undefined) lastSoon = undefined;
    enterContext(job.value);
    perform(job.step, job.target, undefined);
  }
  isInJob = false;
}

function queueTurn(job: Job): void {
  react(RESOLVED, takeTurn);
  if (lastLater === undefined) firstLater = job;
  else lastLater.next = job;
  lastLater = job;
}

function takeTurn(): void {
  const job = firstLater as Job;
  firstLater = job.next;
  // Unlinked, or a job that had grown old would keep every later one from being collected young.
  job.next = undefined;
  if (firstLater === undefined) lastLater = undefined;
  if (--job.turns > 0) queueTurn(job);
  else runJob(job.step, job.target, job.value);
}

/** Calls `step(target, value)` in a microtask, or at the end of a chain of `turns` of them. */
export function later<T, V = undefined>(step: Step<T, V>, target: T, value?: V, turns = 1): void {
  queueTurn({ step, target, value, turns, next: undefined });
}

export function soon<T>(step: (target: T) => void, target: T, context: AsyncContext): void {
  const job: Job = { step, target, value: context, turns: 0, next: undefined };
  if (!isInJob) {
    later(startSoon, job);
    return;
  }
  if (lastSoon === undefined) firstSoon = job;
  else lastSoon.next = job;
  lastSoon = job;
}

function startSoon({ step, target, value }: Job): void {
  enterContext(value);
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
