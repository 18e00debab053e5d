// The scopes of async_hooks, for addons on the C++ interface. They know a scope by its id.

import { currentScope, execution, newScope, type Scope, UNNAMED_SCOPE } from '../../core/loop/execution';

const open: [entered: Scope, outer: Scope][] = [];

export function createScope(resource: object, type: string, triggerId: number) {
  const scope = newScope(resource, triggerId === -1 ? undefined : triggerId);
  execution.observer?.created(scope, type, false);
  return { id: scope.id, triggerId: scope.triggerId, observed: execution.observer !== undefined };
}

export function destroyScope(id: number): void {
  execution.observer?.destroyed({ id, triggerId: 0, resource: {} });
}

export function enterScope(resource: object, id: number, triggerId: number): void {
  const scope = id === 0 ? UNNAMED_SCOPE : { id, triggerId, resource };
  open.push([scope, execution.scope]);
  execution.scope = scope;
  if (id !== 0) execution.observer?.entered(scope);
}

export function leaveScope(): void {
  const [scope, outer] = open.pop() ?? [UNNAMED_SCOPE, UNNAMED_SCOPE];
  if (scope !== UNNAMED_SCOPE) execution.observer?.left(scope);
  execution.scope = outer;
}

export function callInScope(
  this: object,
  callback: (...args: unknown[]) => unknown,
  id: number,
  triggerId: number,
  ...args: unknown[]
): unknown {
  enterScope(this, id, triggerId);
  try {
    return Reflect.apply(callback, this, args);
  } finally {
    leaveScope();
  }
}

/** Profilers ask for the ids in a signal handler, where no script can run, so each change writes them out. */
export function shareIds(memory: ArrayBuffer): void {
  const ids = new Float64Array(memory);
  let running = currentScope();
  const set = (scope: Scope) => {
    running = scope === UNNAMED_SCOPE ? newScope({}, 0) : scope;
    ids[0] = running.id;
    ids[1] = running.triggerId;
  };
  set(running);
  Object.defineProperty(execution, 'scope', { get: () => running, set });
}
