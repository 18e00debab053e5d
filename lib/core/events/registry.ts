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
  isRemoved: boolean;
  previous: Registration | undefined;
  /** It outlasts removal, so that a dispatch can go on from here. */
  next: Registration | undefined;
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

// Up to this many listeners, a walk finds one faster than a Map can be kept.
const FEW = 8;

/** The listeners of one type, in the order in which they were added. */
class ListenerChain {
  declare readonly type: string;
  declare size: number;
  declare first: Registration | undefined;
  declare last: Registration | undefined;
  declare index: Map<object, Registration> | undefined;

  constructor(type: string) {
    this.type = type;
    this.size = 0;
    this.first = this.last = this.index = undefined;
  }

  find(listener: EventListener, capture: boolean): Registration | undefined {
    if (this.index !== undefined) return this.index.get(keyOf(listener, capture));
    let found = this.first;
    while (found !== undefined && (found.listener !== listener || found.capture !== capture)) found = found.next;
    return found;
  }

  append(added: Registration): void {
    added.previous = this.last;
    if (this.last === undefined) this.first = added;
    else this.last.next = added;
    this.last = added;
    if (++this.size > FEW) this.index ??= indexFrom(this.first);
    this.index?.set(keyOf(added.listener, added.capture), added);
  }

  unlink(removed: Registration): void {
    const { previous, next } = removed;
    if (previous === undefined) this.first = next;
    else previous.next = next;
    if (next === undefined) this.last = previous;
    else next.previous = previous;
    removed.isRemoved = true;
    removed.previous = undefined;
    this.size--;
    this.index?.delete(keyOf(removed.listener, removed.capture));
  }
}

function listFrom(first: Registration | undefined): Registration[] {
  const registrations: Registration[] = [];
  for (let each = first; each !== undefined; each = each.next) registrations.push(each);
  return registrations;
}

function indexFrom(first: Registration | undefined): Map<object, Registration> {
  return new Map(listFrom(first).map((each) => [keyOf(each.listener, each.capture), each]));
}

export class Registry {
  declare maxListeners: number;
  declare lastSerial: number;
  declare private readonly owner: Owner;
  /** The type that was listened to first. Most targets have no other, and so need no Map. */
  declare private eldest: ListenerChain | undefined;
  declare private others: Map<string, ListenerChain> | undefined;
  declare private warnedTypes: Set<string> | undefined;

  constructor(owner: object) {
    this.maxListeners = listenerLimit.byDefault;
    this.lastSerial = 0;
    this.owner = owner;
    this.eldest = this.others = this.warnedTypes = undefined;
  }

  types(): string[] {
    const others = [...(this.others?.keys() ?? [])];
    return this.eldest ? [this.eldest.type, ...others] : others;
  }

  count(type: string): number {
    return this.chainOf(type)?.size ?? 0;
  }

  first(type: string): Registration | undefined {
    return this.chainOf(type)?.first;
  }

  of(type: string): Registration[] {
    return listFrom(this.first(type));
  }

  /** Returns nothing if the listener is there already. */
  add(type: string, listener: EventListener, traits: ListenerTraits): Registration | undefined {
    const chain = this.chainOf(type) ?? this.newChain(type);
    const { capture, once, passive, isUnstoppable, isNodeStyle } = traits;
    if (chain.find(listener, capture)) return undefined;
    const added = {
      type,
      listener,
      serial: ++this.lastSerial,
      capture,
      once,
      passive,
      isUnstoppable,
      isNodeStyle,
      onRemoval: undefined,
      isRemoved: false,
      previous: undefined,
      next: undefined,
    };
    chain.append(added);
    if (chain.size > this.maxListeners && this.maxListeners > 0) this.warnOnce(chain);
    this.owner[kListenersChanged]?.(type, chain.size);
    return added;
  }

  remove(type: string, listener: EventListener, capture: boolean): void {
    const chain = this.chainOf(type);
    const removed = chain?.find(listener, capture);
    if (chain === undefined || removed === undefined) return;
    chain.unlink(removed);
    if (chain.size === 0 && chain === this.eldest) this.eldest = undefined;
    else if (chain.size === 0) this.others?.delete(type);
    removed.onRemoval?.();
    this.owner[kListenersChanged]?.(type, chain.size);
  }

  private chainOf(type: string): ListenerChain | undefined {
    const { eldest } = this;
    return eldest !== undefined && eldest.type === type ? eldest : this.others?.get(type);
  }

  private newChain(type: string): ListenerChain {
    const chain = new ListenerChain(type);
    if (this.eldest === undefined && !this.others?.size) {
      this.eldest = chain;
    } else {
      this.others ??= new Map();
      this.others.set(type, chain);
    }
    return chain;
  }

  private warnOnce({ type, size }: ListenerChain): void {
    this.warnedTypes ??= new Set();
    if (this.warnedTypes.has(type)) return;
    this.warnedTypes.add(type);
    warnOfLeak('EventTarget', this.owner, type, size, this.maxListeners);
  }
}
