import { exposeInterface, type InspectOptions, kInspect, showFields } from '../classes/web-interface';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../errors/common';
import { type AnyFunction, checkAbortSignal, checkObject } from '../errors/validate';
import { lazy } from '../library/lazy';
import { nextTick } from '../loop/ticks';
import { addAbortListener, kUnstoppable } from './abort-listener';
import { ERR_EVENT_RECURSION } from './errors';
import { type Event, type EventState, findEventState } from './event';
import { type EventListener, type ListenerTraits, type Registration, Registry } from './registry';

export interface ListenerOptions {
  capture?: boolean;
  once?: boolean;
  passive?: boolean;
  signal?: AbortSignal;
  [kUnstoppable]?: boolean;
  [kNodeStyle]?: boolean;
}

export const kNodeStyle = Symbol('kNodeStyle');
// Not a private field: packages wrap targets in proxies, and build on the prototype.
const kRegistry = Symbol('kRegistry');

export function isEventTarget(value: unknown): value is EventTarget {
  return (value as EventTarget | null | undefined)?.[kRegistry] !== undefined;
}

export function registryOf(target: unknown): Registry {
  if (!isEventTarget(target)) throw ERR_INVALID_THIS('EventTarget');
  return target[kRegistry];
}

export class EventTarget {
  readonly [kRegistry] = new Registry(this);

  addEventListener(
    type: string,
    listener: EventListener | null,
    options: ListenerOptions | boolean | undefined = undefined,
  ): void {
    const registry = registryOf(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('type', 'listener');
    const traits = options === undefined ? NO_TRAITS : traitsOf(options);
    const signal = typeof options === 'boolean' ? undefined : options?.signal;
    checkAbortSignal(signal, 'options.signal');
    if (!isListener(listener)) {
      warnOfMissingListener(this, type, listener);
      return;
    }
    const name = `${type}`;
    if (signal?.aborted) return;
    const added = registry.add(name, listener, traits);
    if (added && signal) removeOnAbort(registry, added, signal);
  }

  removeEventListener(
    type: string,
    listener: EventListener | null,
    options: ListenerOptions | boolean | undefined = undefined,
  ): void {
    const registry = registryOf(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('type', 'listener');
    if (!isListener(listener)) return;
    registry.remove(`${type}`, listener, Boolean(typeof options === 'boolean' ? options : options?.capture));
  }

  dispatchEvent(event: Event): boolean {
    registryOf(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('event');
    const state = findEventState(event);
    if (state === undefined) throw ERR_INVALID_ARG_TYPE('event', 'Event', event);
    if (state.isDispatching) throw ERR_EVENT_RECURSION(state.type);
    state.target = this;
    dispatch(this, event.type, event, () => event);
    return !state.isCanceled;
  }

  [kInspect](depth: number, options: InspectOptions): unknown {
    return isEventTarget(this as unknown) ? showFields(this, {}, depth, options) : this;
  }
}
exposeInterface(EventTarget, 'EventTarget');

const NO_TRAITS = traitsOf(undefined);

function traitsOf(options: ListenerOptions | boolean | null | undefined): ListenerTraits {
  const given = typeof options === 'boolean' ? { capture: options } : options;
  if (given != null && typeof given !== 'function' && !Array.isArray(given)) checkObject(given as unknown, 'options');
  return {
    capture: Boolean(given?.capture),
    once: Boolean(given?.once),
    passive: Boolean(given?.passive),
    isUnstoppable: given?.[kUnstoppable] === true,
    isNodeStyle: given?.[kNodeStyle] === true,
  };
}

function isListener(value: unknown): value is EventListener {
  if (value == null) return false;
  if (typeof value === 'function' || typeof value === 'object') return true;
  throw ERR_INVALID_ARG_TYPE('listener', 'EventListener', value);
}

function warnOfMissingListener(target: EventTarget, type: string, listener: unknown): void {
  const warning = new Error(`addEventListener called with ${listener} which has no effect.`);
  process.emitWarning(Object.assign(warning, { name: 'AddEventListenerArgumentTypeWarning', target, type }));
}

const abandonedTargets = lazy(() => new FinalizationRegistry<() => void>((stopListening) => stopListening()));

/** A long-lived signal keeps neither the target nor the listener alive. */
function removeOnAbort(registry: Registry, registration: Registration, signal: AbortSignal): void {
  const remove = () => registry.remove(registration.type, registration.listener, registration.capture);
  const stopListening = callWeaklyOnAbort(signal, new WeakRef(remove));
  abandonedTargets().register(remove, stopListening, remove);
  registration.onRemoval = () => {
    abandonedTargets().unregister(remove);
    stopListening();
  };
}

function callWeaklyOnAbort(signal: AbortSignal, action: WeakRef<() => void>): () => void {
  return addAbortListener(signal, () => action.deref()?.())[Symbol.dispose];
}

/** Node-style listeners get `value`. The others get the event, which is made only if there is one of them. */
export function dispatch(target: EventTarget, type: string, value: unknown, makeEvent: () => Event): void {
  const registry = target[kRegistry];
  const { lastSerial } = registry;
  let event: Event | undefined;
  let state: EventState | undefined;
  for (let registration = registry.first(type); registration !== undefined; registration = registration.next) {
    if (registration.serial > lastSerial) break;
    if (registration.isRemoved) continue;
    if (event === undefined && !registration.isNodeStyle) {
      event = makeEvent();
      state = findEventState(event) as EventState;
      state.target = target;
      state.isDispatching = true;
    }
    if (state?.isStoppedImmediately && !registration.isUnstoppable) continue;
    if (registration.once) registry.remove(type, registration.listener, registration.capture);
    if (state) state.isInPassiveListener = registration.passive;
    invoke(target, registration.listener, registration.isNodeStyle ? value : event);
  }
  if (state) state.isDispatching = state.isInPassiveListener = false;
}

function invoke(target: EventTarget, listener: EventListener, argument: unknown): void {
  try {
    const result =
      typeof listener === 'function'
        ? (listener as AnyFunction).call(target, argument)
        : listener.handleEvent?.(argument as never);
    const outcome = result as PromiseLike<unknown> | null | undefined;
    if (typeof outcome?.then === 'function') outcome.then(undefined, throwUncaught);
  } catch (error) {
    throwUncaught(error);
  }
}

function throwUncaught(error: unknown): void {
  nextTick(() => {
    throw error;
  });
}

/** Defines the attribute `on<type>`. Its handler keeps its place among the listeners when it is replaced. */
export function defineEventHandler(prototype: EventTarget, type: string): void {
  const slots = new WeakMap<object, { handler: unknown; listener: EventListener }>();
  const { addEventListener: add, removeEventListener: remove } = EventTarget.prototype;
  const accessors = {
    get [`on${type}`](): unknown {
      registryOf(this);
      return slots.get(this)?.handler ?? null;
    },
    set [`on${type}`](handler: unknown) {
      registryOf(this);
      const slot = slots.getOrInsertComputed(this, () => ({
        handler,
        listener: (event: Event): unknown => (slot.handler as AnyFunction).call(this, event),
      }));
      slot.handler = handler;
      (typeof handler === 'function' ? add : remove).call(this, type, slot.listener);
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(accessors));
}
