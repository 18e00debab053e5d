// process.nextTick() and queueMicrotask(), and the drain that follows every event.

import * as native from '../../native/loop';
import { type AnyFunction, checkFunction } from '../errors/validate';
import { type AsyncContext, captureContext, enterContext } from './context';
import { execution, UNNAMED_SCOPE } from './execution';
import { Slot, schedule } from './schedule';

interface Tick {
  callback: AnyFunction;
  args: unknown[];
  context: AsyncContext;
  next: Tick | undefined;
}

let first: Tick | undefined;
let last: Tick | undefined;
let afterDrain: (() => void) | undefined;

export function nextTick<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): void {
  checkFunction(callback, 'callback');
  const tick: Tick = { callback, args, context: captureContext(), next: undefined };
  if (execution.observer) tick.callback = execution.observer.scheduled('TickObject', tick, callback, true);
  if (last === undefined) first = tick;
  else last.next = tick;
  last = tick;
  schedule[Slot.TicksPending] = 1;
}

export function queueMicrotask(callback: () => void): void {
  checkFunction(callback, 'callback');
  native.enqueueMicrotask(execution.observer?.scheduled('Microtask', {}, callback, true) ?? callback);
}

/** Calls `task` once, when ticks and microtasks next run dry. For unhandled rejections. */
export function whenDrained(task: () => void): void {
  afterDrain = task;
  schedule[Slot.TicksPending] = 1;
}

export function runTicks(): void {
  for (;;) {
    while (first !== undefined) {
      const { callback, args, context, next } = first;
      // Unlinked, or a tick that had grown old would keep every later one from being collected young.
      first.next = undefined;
      first = next;
      if (next === undefined) last = undefined;
      enterContext(context);
      callback(...args);
    }
    enterContext(undefined);
    native.runMicrotasks();
    if (first !== undefined) continue;
    const task = afterDrain;
    if (task === undefined) break;
    afterDrain = undefined;
    task();
  }
  schedule[Slot.TicksPending] = 0;
  execution.scope = UNNAMED_SCOPE;
}

/** After 'exit' no tick runs, but promises settle, and a rejection that nothing handles is still reported. */
export function runLastMicrotasks(): void {
  native.runMicrotasks();
  const task = afterDrain;
  afterDrain = undefined;
  task?.();
}

export function runEvent(this: AnyFunction, ...args: unknown[]): void {
  execution.scope = UNNAMED_SCOPE;
  this(...args);
  runTicks();
}
