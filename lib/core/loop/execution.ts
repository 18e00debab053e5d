// Which asynchronous resource is running, and the one place that createHook() plugs into.

import type { AnyFunction } from '../errors/validate';

export interface Scope {
  readonly id: number;
  readonly triggerId: number;
  readonly resource: object;
}

export interface Observer {
  created(scope: Scope, type: string, destroyOnCollection: boolean): void;
  entered(scope: Scope): void;
  left(scope: Scope): void;
  destroyed(scope: Scope): void;
  /** The loop is about to queue `callback` for `resource`. It queues the result in its place. */
  scheduled(type: string, resource: object, callback: AnyFunction, once: boolean): AnyFunction;
  /** What was scheduled for `resource` will not run again. */
  finished(resource: object): void;
}

export const execution: { scope: Scope; lastId: number; observer: Observer | undefined } = {
  scope: { id: 1, triggerId: 0, resource: {} },
  lastId: 1,
  // Set only while a hook is enabled.
  observer: undefined,
};

/** Stands for the scope of an event that no script has asked about. */
export const UNNAMED_SCOPE: Scope = { id: 0, triggerId: 0, resource: {} };

/** Scripts keep state on the resource, so no two events may get the same one. */
export function currentScope(): Scope {
  if (execution.scope === UNNAMED_SCOPE) execution.scope = newScope({}, 0);
  return execution.scope;
}

export function newScope(resource: object, triggerId = currentScope().id): Scope {
  return { id: ++execution.lastId, triggerId, resource };
}

/** A scope for something that the runtime owns. The caller tells the observer when it is destroyed. */
export function openScope(type: string): Scope {
  const scope = newScope({});
  execution.observer?.created(scope, type, false);
  return scope;
}

export function runInScope(scope: Scope, fn: AnyFunction, thisArg: unknown, args: unknown[]): unknown {
  const outer = execution.scope;
  execution.scope = scope;
  execution.observer?.entered(scope);
  try {
    return Reflect.apply(fn, thisArg, args);
  } finally {
    execution.observer?.left(scope);
    execution.scope = outer;
  }
}
