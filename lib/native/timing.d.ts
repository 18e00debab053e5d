// Generated from src/bindings/performance/timing.cc by `make declarations`. Do not edit.

import type { ResourceId } from './resource';

export const enum Milestone {
  RealmCreated = 0,
  IsolateReady = 1,
  ContextReady = 2,
  ProgramStart = 3,
  LoopStart = 4,
  LoopExit = 5,
}
/**
 * Where readClock() leaves the monotonic clock: a double of milliseconds since timeOrigin(), which is the scale of the
 * other times here, and then 64 bits of nanoseconds.
 */
export function shareReading(): ArrayBuffer;
export function readClock(): void;
/** When the process began, in milliseconds since 1970. */
export function timeOrigin(): number;
/** -1 if it has not been reached. */
export function milestone(which: Milestone): number;
/** How long the loop has spent waiting for events. */
export function idleTime(): number;
export function loopCounts(): [turns: number, events: number];
/** Reports each garbage collection, soon after it. It does not keep the process running. */
export function watchGc(listener: (start: number, duration: number, kind: number, flags: number) => void): ResourceId;
