// createHook(). It sees AsyncResources, promises, ticks, timers, immediates, native requests and handles.
// What is scheduled while no hook is enabled has no async id: that would tax every program for the sake of a few.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../errors/common';
import type { AnyFunction } from '../errors/validate';
import { coreHooks } from '../library/hooks';
import { lazy } from '../library/lazy';
import { execution, newScope, type Observer, runInScope, type Scope } from '../loop/execution';
import { afterImmediates, setImmediate } from '../loop/immediates';
import { queueMicrotask } from '../loop/ticks';
import { ERR_ASYNC_CALLBACK, isStackOverflow } from './errors';
import { observeHandles } from './handles';
import { promiseHooks } from './promise-hooks';
import { observeRequests } from './requests';

const EVENTS = ['init', 'before', 'after', 'destroy', 'promiseResolve'] as const;
type HookEvent = (typeof EVENTS)[number];
export type HookOptions = Partial<Record<HookEvent, (...args: unknown[]) => void>> & { trackPromises?: boolean };

// Replaced rather than changed, so that a hook can enable or disable hooks while they are called.
let enabled = new Map<AsyncHook, HookOptions>();
let stopTrackingPromises: (() => void) | undefined;
const scopes = new WeakMap<object, Scope>();
const destroyed = new WeakSet<Scope>();
const awaitingDestroy: Ended[] = [];
const observeBindings = lazy(() => {
  observeHandles();
  return observeRequests();
});
const outerScopes: Scope[] = [];

type Ended = [id: number, isPromise: boolean];
const collected = lazy(() => new FinalizationRegistry<Ended>(([id, isPromise]) => emit('destroy', isPromise, id)));

/** No handler may catch a hook's error: the stack of scopes could not be trusted afterwards. */
function abort(error: unknown): never {
  enabled = new Map();
  const stack = (error as Error | undefined)?.stack;
  process.stderr.write(`${typeof stack === 'string' ? stack : new Error(String(error)).stack}\n`);
  process.exit(1);
}

function emit(event: HookEvent, isPromise: boolean, ...args: unknown[]): void {
  for (const [hook, options] of enabled) {
    if (isPromise && options.trackPromises === false) continue;
    try {
      options[event]?.apply(hook, args);
    } catch (error) {
      if (isStackOverflow(error)) throw error;
      abort(error);
    }
  }
}

function wantsDestroy(): boolean {
  return enabled.values().some((options) => options.destroy);
}

function unobserved(task: () => void): void {
  const { observer } = execution;
  execution.observer = undefined;
  task();
  execution.observer = observer;
}

function emitDestroyed(): void {
  for (const [id, isPromise] of awaitingDestroy) emit('destroy', isPromise, id);
  awaitingDestroy.length = 0;
}

function announceDestroyed(ended: Ended): void {
  if (awaitingDestroy.push(ended) > 1) return;
  // Whichever comes first, it is before any immediate that the script has yet to ask for.
  unobserved(() => {
    setImmediate(emitDestroyed);
    afterImmediates(emitDestroyed);
  });
}

function announceCreated(scope: Scope, type: string, destroyOnCollection: boolean, isPromise = false): void {
  if (destroyOnCollection && wantsDestroy()) collected().register(scope.resource, [scope.id, isPromise], scope);
  emit('init', isPromise, scope.id, type, scope.triggerId, scope.resource);
}

/** A handler of uncaught errors runs in the scope that threw, where it can find that scope's state. */
function callReporting(this: unknown, callback: AnyFunction, args: unknown[]): unknown {
  if (!coreHooks.isUncaughtWatched()) return Reflect.apply(callback, this, args);
  try {
    return Reflect.apply(callback, this, args);
  } catch (error) {
    return coreHooks.reportUncaught(error);
  }
}

const observer: Observer = {
  created: announceCreated,
  entered: (scope) => emit('before', false, scope.id),
  left: (scope) => emit('after', false, scope.id),
  destroyed(scope) {
    if (destroyed.has(scope) || !wantsDestroy()) return;
    destroyed.add(scope);
    collected().unregister(scope);
    announceDestroyed([scope.id, false]);
  },
  scheduled(type, resource, callback, once) {
    const scope = newScope(resource);
    scopes.set(resource, scope);
    announceCreated(scope, type, false);
    return function (this: unknown, ...args) {
      try {
        return runInScope(scope, callReporting as AnyFunction, this, [callback, args]);
      } finally {
        if (once) observer.destroyed(scope);
      }
    };
  },
  finished(resource) {
    const scope = scopes.get(resource);
    if (scope) observer.destroyed(scope);
  },
};

function scopeOf(promise: object): Scope {
  return scopes.getOrInsertComputed(promise, () => newScope(promise));
}

function trackPromises(): () => void {
  return promiseHooks.createHook({
    init(promise, parent) {
      const scope = newScope(promise, parent && scopeOf(parent).id);
      scopes.set(promise, scope);
      announceCreated(scope, 'PROMISE', true, true);
    },
    before(promise) {
      outerScopes.push(execution.scope);
      execution.scope = scopeOf(promise);
      emit('before', true, execution.scope.id);
    },
    after(promise) {
      emit('after', true, scopeOf(promise).id);
      execution.scope = outerScopes.pop() ?? execution.scope;
    },
    settled: (promise) => emit('promiseResolve', true, scopeOf(promise).id),
  });
}

function setEnabled(hooks: Map<AsyncHook, HookOptions>): void {
  enabled = hooks;
  execution.observer = hooks.size > 0 ? observer : undefined;
  if (hooks.values().some((options) => options.trackPromises !== false)) {
    stopTrackingPromises ??= trackPromises();
  } else if (outerScopes.length > 0) {
    // The promise callback that is running still has to leave its scope.
    unobserved(() => queueMicrotask(() => setEnabled(enabled)));
  } else {
    stopTrackingPromises?.();
    stopTrackingPromises = undefined;
  }
}

export class AsyncHook {
  readonly #options: HookOptions = {};

  constructor(options: HookOptions) {
    for (const event of EVENTS) {
      const callback = options[event];
      if (callback !== undefined && typeof callback !== 'function') throw ERR_ASYNC_CALLBACK(`hook.${event}`);
      this.#options[event] = callback;
    }
    const { trackPromises } = options;
    if (trackPromises !== undefined && typeof trackPromises !== 'boolean')
      throw ERR_INVALID_ARG_TYPE('trackPromises', 'boolean', trackPromises);
    if (trackPromises === false && options.promiseResolve)
      throw ERR_INVALID_ARG_VALUE('trackPromises', trackPromises, 'must not be false when promiseResolve is enabled');
    this.#options.trackPromises = trackPromises;
  }

  enable(): this {
    observeBindings();
    setEnabled(new Map(enabled).set(this, this.#options));
    return this;
  }

  disable(): this {
    setEnabled(new Map(enabled.entries().filter(([hook]) => hook !== this)));
    return this;
  }
}
