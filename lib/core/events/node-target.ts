import { ERR_INVALID_THIS } from '../errors/common';
import { checkNumber, checkString } from '../errors/validate';
import { CustomEvent, type Event } from './event';
import type { EventListener, Registry } from './registry';
import { dispatch, EventTarget, kNodeStyle, type ListenerOptions, registryOf } from './target';

/** The method `(type, value)` that makes the event for an emit(). A subclass may override it. */
export const kMakeEvent = Symbol('kMakeEvent');

function checked(target: unknown): Registry {
  if (!(target instanceof NodeEventTarget)) throw ERR_INVALID_THIS('NodeEventTarget');
  return registryOf(target);
}

function listen<T extends NodeEventTarget>(target: T, type: string, listener: EventListener, once: boolean): T {
  checked(target);
  target.addEventListener(type, listener, { once, [kNodeStyle]: true });
  return target;
}

/** An EventTarget with a part of EventEmitter's methods. */
export class NodeEventTarget extends EventTarget {
  static defaultMaxListeners = 10;

  on(type: string, listener: EventListener): this {
    return listen(this, type, listener, false);
  }

  addListener(type: string, listener: EventListener): this {
    return listen(this, type, listener, false);
  }

  once(type: string, listener: EventListener): this {
    return listen(this, type, listener, true);
  }

  off(type: string, listener: EventListener, options?: ListenerOptions): this {
    return NodeEventTarget.prototype.removeListener.call(this, type, listener, options) as this;
  }

  removeListener(type: string, listener: EventListener, options?: ListenerOptions): this {
    checked(this);
    this.removeEventListener(type, listener, options);
    return this;
  }

  removeAllListeners(type?: string): this {
    const registry = checked(this);
    for (const each of type === undefined ? registry.types() : [String(type)]) {
      for (const { listener, capture } of registry.of(each)) registry.remove(each, listener, capture);
    }
    return this;
  }

  emit(type: string, value?: unknown): boolean {
    const registry = checked(this);
    checkString(type, 'type');
    const hasListeners = registry.count(type) > 0;
    dispatch(this, type, value, () => this[kMakeEvent](type, value));
    return hasListeners;
  }

  eventNames(): string[] {
    return checked(this).types();
  }

  listenerCount(type: string): number {
    return checked(this).count(String(type));
  }

  getMaxListeners(): number {
    return checked(this).maxListeners;
  }

  setMaxListeners(limit: number): void {
    const registry = checked(this);
    checkNumber(limit, 'setMaxListeners', 0);
    registry.maxListeners = limit;
  }

  [kMakeEvent](type: string, value: unknown): Event {
    return new CustomEvent(type, { detail: value });
  }
}
