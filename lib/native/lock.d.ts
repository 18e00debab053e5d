import type { ResourceId } from './resource';

export const enum Manner {
  Wait,
  IfAvailable,
  Steal,
}

export const enum LockEvent {
  Granted,
  Unavailable,
  Stolen,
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
