// Generated from src/bindings/threads/lock.cc by `make declarations`. Do not edit.

import type { ResourceId } from './resource';

export const enum Manner {
  Wait = 0,
  IfAvailable = 1,
  Steal = 2,
}
export const enum LockEvent {
  Granted = 0,
  Unavailable = 1,
  Stolen = 2,
}
/** Closing the resource releases the lock, or leaves the queue. */
export function request(
  name: string,
  client: string,
  shared: boolean,
  manner: Manner,
  listener: (event: LockEvent) => void,
): ResourceId;
export function wasStolen(request: ResourceId): boolean;
export function describeAll(): [name: string, shared: boolean, held: boolean, client: string][];
