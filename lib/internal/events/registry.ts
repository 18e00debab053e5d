// The listeners of one EventTarget. Adding and removing take constant time: a signal that many requests
// share has a listener from each.

import { listenerLimit, warnOfLeak } from './leak-warning';

export type EventListener = ((event: never) => unknown) | { handleEvent(event: never): unknown };

export interface ListenerTraits {
  capture: boolean;
  once: boolean;
  passive: boolean;
  /** Runs even after stopImmediatePropagation(). */
  isUnstoppable: boolean;
  /** Added by NodeEventTarget's on(), and so takes a value in place of an event. */
  isNodeStyle: boolean;
}

export interface Registration extends ListenerTraits {
  type: string;
  listener: EventListener;
  /** Tells a dispatch which listeners were added after it began. */
  serial: number;
  onRemoval: (() => void) | undefined;
}

/** A target's optional method `(type, count)`, called when a listener has been added or removed. */
export const kListenersChanged = Symbol('kListenersChanged');

interface Owner {
  [kListenersChanged]?(type: string, count: number): void;
}

// One listener may be registered twice, once of them with `capture`, so that one needs a key of its own.
const captureKeys = new WeakMap<object, object>();

function keyOf(listener: EventListener, capture: boolean): object {
  return capture ? captureKeys.getOrInsertComputed(listener, () => ({})) : listener;
}

const NONE = new Map<object, Registration>();

export class Registry {
  readonly #owner: Owner;
  #byType: Map<string, Map<object, Registration>> | undefined;
  #warnedTypes: Set<string> | undefined;
  maxListeners = listenerLimit.byDefault;
  lastSerial = 0;

  constructor(owner: object) {
    this.#owner = owner;
  }

  types(): string[] {
    return [...(this.#byType?.keys() ?? [])];
  }

  count(type: string): number {
    return this.#byType?.get(type)?.size ?? 0;
  }

  /** The iterator is live: it leaves out what is removed meanwhile. */
  of(type: string): Iterable<Registration> {
    return (this.#byType?.get(type) ?? NONE).values();
  }

  /** Returns nothing if the listener is there already. */
  add(type: string, listener: EventListener, traits: ListenerTraits): Registration | undefined {
    this.#byType ??= new Map();
    const registrations = this.#byType.getOrInsertComputed(type, () => new Map());
    const { capture, once, passive, isUnstoppable, isNodeStyle } = traits;
    const key = keyOf(listener, capture);
    if (registrations.has(key)) return undefined;
    const serial = ++this.lastSerial;
    const added = { type, listener, serial, capture, once, passive, isUnstoppable, isNodeStyle, onRemoval: undefined };
    registrations.set(key, added);

    const { size } = registrations;
    if (size > this.maxListeners && this.maxListeners > 0 && !this.#warnedTypes?.has(type)) {
      this.#warnedTypes ??= new Set();
      this.#warnedTypes.add(type);
      warnOfLeak('EventTarget', this.#owner, type, size, this.maxListeners);
    }
    this.#owner[kListenersChanged]?.(type, size);
    return added;
  }

  remove(type: string, listener: EventListener, capture: boolean): void {
    const registrations = this.#byType?.get(type);
    const key = keyOf(listener, capture);
    const removed = registrations?.get(key);
    if (registrations === undefined || removed === undefined) return;
    registrations.delete(key);
    if (registrations.size === 0) this.#byType?.delete(type);
    removed.onRemoval?.();
    this.#owner[kListenersChanged]?.(type, registrations.size);
  }
}
