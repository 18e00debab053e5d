// Named channels. Making one touches no process state, so it is safe at the top level of a module.

import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkFunction } from '../errors/validate';
import { lazy } from '../library/lazy';
import { nextTick } from '../loop/ticks';
import type { TracingChannel } from './tracing';

export type ChannelName = string | symbol;
export type Subscriber = (message: unknown, name: ChannelName) => void;
type Transform = (message: unknown) => unknown;
interface Store {
  withScope(value: unknown): Disposable;
}

// A channel that nobody listens to or holds may be collected; `inUse` keeps the others.
const byName = new Map<ChannelName, WeakRef<Channel>>();
const inUse = new Set<Channel>();
const collected = new FinalizationRegistry<ChannelName>((name) => {
  if (!byName.get(name)?.deref()) byName.delete(name);
});

/** A listener's error must not reach the publisher. */
function throwLater(error: unknown): void {
  nextTick(() => {
    throw error;
  });
}

export class Channel {
  name: ChannelName;
  // Replaced rather than changed, so that a subscriber can unsubscribe while it is called.
  private subscribers: Subscriber[] = [];
  private stores: Map<Store, Transform | undefined> | undefined;
  private active = false;

  constructor(name: ChannelName) {
    this.name = name;
    byName.set(name, new WeakRef(this));
    collected.register(this, name);
  }

  get hasSubscribers(): boolean {
    return this.active;
  }

  subscribe(subscriber: Subscriber): void {
    checkFunction(subscriber, 'subscription');
    this.subscribers = [...this.subscribers, subscriber];
    this.update();
  }

  unsubscribe(subscriber: Subscriber): boolean {
    const index = this.subscribers.indexOf(subscriber);
    if (index < 0) return false;
    this.subscribers = this.subscribers.toSpliced(index, 1);
    this.update();
    return true;
  }

  bindStore(store: Store, transform?: Transform): void {
    this.stores ??= new Map();
    this.stores.set(store, transform);
    this.update();
  }

  unbindStore(store: Store): boolean {
    const wasBound = this.stores?.delete(store) ?? false;
    this.update();
    return wasBound;
  }

  publish(message: unknown): void {
    for (const subscriber of this.subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** Enters the bound stores and publishes. Disposing of the result leaves them. */
  withStoreScope(message: unknown): Disposable {
    const scopes: Disposable[] = [];
    for (const [store, transform] of this.stores ?? []) {
      try {
        scopes.push(store.withScope(transform ? transform(message) : message));
      } catch (error) {
        throwLater(error);
      }
    }
    this.publish(message);
    return {
      [Symbol.dispose]() {
        while (scopes.length > 0) scopes.pop()?.[Symbol.dispose]();
      },
    };
  }

  runStores<This, Args extends unknown[], Result>(
    message: unknown,
    fn: (this: This, ...args: Args) => Result,
    thisArg?: This,
    ...args: Args
  ): Result {
    const scope = this.active ? this.withStoreScope(message) : undefined;
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      scope?.[Symbol.dispose]();
    }
  }

  private update(): void {
    this.active = this.subscribers.length > 0 || Boolean(this.stores?.size);
    if (this.active) inUse.add(this);
    else inUse.delete(this);
  }
}

export function channel(name: ChannelName): Channel {
  if (typeof name !== 'string' && typeof name !== 'symbol')
    throw ERR_INVALID_ARG_TYPE('channel', ['string', 'symbol'], name);
  return byName.get(name)?.deref() ?? new Channel(name);
}

export function hasSubscribers(name: ChannelName): boolean {
  return byName.get(name)?.deref()?.hasSubscribers ?? false;
}

// It imports this file.
const tracing = lazy(() => require(import('./tracing')));

export function tracingChannel(nameOrChannels: string | object): TracingChannel {
  return new (tracing().TracingChannel)(nameOrChannels);
}
