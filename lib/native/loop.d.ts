// Generated from src/bindings/loop.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';

export interface Hooks {
  /** Calls `this`, and then does what runTicks() does. */
  runEvent: Narrowed<AnyFunction, (this: (...args: unknown[]) => unknown, ...args: unknown[]) => void>;
  /** Runs ticks, microtasks and unhandled rejections until none is left. */
  runTicks: Narrowed<AnyFunction, () => void>;
  /** Runs the timers that are due at `time`. */
  runTimers: Narrowed<AnyFunction, (time: number) => void>;
  runImmediates: Narrowed<AnyFunction, () => void>;
  /** `excerpt` is the source line that threw, or empty. */
  onUncaught: Narrowed<AnyFunction, (error: unknown, excerpt: string) => void>;
  /** A promise was rejected with no handler, or (`handled`) got one afterwards. */
  onRejection: Narrowed<AnyFunction, (promise: Promise<unknown>, handled: boolean, reason: unknown) => void>;
  /** Nothing is left to do. Scheduling more keeps the loop going. */
  onIdle: Narrowed<AnyFunction, () => void>;
  /** The loop has ended. */
  onFinish: Narrowed<AnyFunction, () => void>;
}
/** The place of each field of schedule(). */
export const enum Slot {
  TicksPending = 0,
  NextTimer = 1,
  ReferencedTimers = 2,
  /** 0 for none, 1 for some, 2 while a batch is under way. */
  ImmediatesPending = 3,
  ReferencedImmediates = 4,
}
export function setHooks(hooks: Hooks): void;
/** The memory of runtime::Schedule, as doubles. */
export function schedule(): ArrayBuffer;
/** Whole milliseconds since the realm began, on the monotonic clock. */
export function now(): number;
export function runMicrotasks(): void;
export function enqueueMicrotask(task: Narrowed<AnyFunction, () => void>): void;
/** The file, line and carets for the place where `error` was made. */
export function sourceExcerpt(error: unknown): string;
/** Ends the realm with an exit status. The caller's JavaScript is cut short soon after. */
export function stop(status: number): void;
