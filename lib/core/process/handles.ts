// The objects that scripts know open resources by, for process._getActiveHandles(). The name is private
// to Node, but process managers and metrics clients call it without checking that it is there.

import { close, isReferenced, type ResourceId } from '../../native/resource';

const owners = new Map<ResourceId, object>();

/** Connections that make their socket only when it is asked for. */
export const lazyConnections = new Set<Iterable<{ readonly socket: unknown }>>();

/** Listeners that leave a file behind unless they are closed. An unreferenced one outlasts the program's work. */
export const closedAtNaturalEnd = new Set<ResourceId>();

/** The resource must then end by closeOwned(). */
export function setOwner(id: ResourceId, owner: object): void {
  if (id !== 0) owners.set(id, owner);
}

export function ownerOf(id: ResourceId): object | undefined {
  return owners.get(id);
}

export function closeOwned(id: ResourceId): void {
  owners.delete(id);
  if (closedAtNaturalEnd.size > 0) closedAtNaturalEnd.delete(id);
  close(id);
}

export function activeHandles(): object[] {
  for (const connections of lazyConnections) for (const connection of connections) void connection.socket;
  return [...owners].filter(([id]) => isReferenced(id)).map(([, owner]) => owner);
}
