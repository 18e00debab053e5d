// Every method works on an object that no constructor ran on: packages copy them onto their own.

import { callableClass } from '../classes/callable';
import { type AnyFunction, checkBoolean, checkFunction, checkNumber } from '../errors/validate';
import { lazy } from '../library/lazy';
import { nextTick } from '../loop/ticks';
import { ERR_UNHANDLED_ERROR } from './errors';
import { listenerLimit, warnOfLeak } from './leak-warning';
import {
  type EventName,
  emptyTable,
  entryOf,
  kMakeTable,
  type Listener,
  type ListenerTable,
  LONGEST_SHORT_LIST,
  unwrap,
  vacate,
  withListener,
  withoutListener,
} from './listener-table';

export type { EventName, Listener };

export interface EmitterOptions {
  captureRejections?: boolean | undefined;
}

const inspection = lazy(() => require(import('../util/inspect')));

export const errorMonitor = Symbol('events.errorMonitor');
export const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const kCapture = Symbol('kCapture');

/** For node:domain, which adopts each new emitter. */
export const emitterWatch: { created?: (emitter: EventEmitter) => void } = { created: undefined };

class EventEmitterMembers {
  declare _events: ListenerTable | undefined;
  declare _eventsCount: number;
  declare _maxListeners: number | undefined;
  declare [kCapture]: boolean;
  declare [kMakeTable]?: () => ListenerTable;
  declare addListener: (name: EventName, listener: Listener) => this;
  declare off: (name: EventName, listener: Listener) => this;

  setMaxListeners(limit: number): this {
    checkNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  }

  getMaxListeners(): number {
    return limitOf(this);
  }

  emit(name: EventName, ...args: unknown[]): boolean {
    const table = this._events;
    if (name === 'error') {
      if (table?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (table?.error === undefined) throw unhandled(args[0]);
    }
    const entry = table && entryOf(table, name);
    if (entry === undefined) return false;
    if (typeof entry === 'function') {
      const result = (entry as AnyFunction).apply(this, args);
      if (result !== undefined && this[kCapture]) watchResult(this, result, name, ...args);
      return true;
    }
    const list = entry.length > LONGEST_SHORT_LIST ? entry.slice() : entry;
    for (let i = 0, count = list.length; i < count; i++) {
      // A package that edits the array in place may have shortened it.
      const result = (list[i] as AnyFunction | undefined)?.apply(this, args);
      if (result !== undefined && this[kCapture]) watchResult(this, result, name, ...args);
    }
    return true;
  }

  on(name: EventName, listener: Listener): this {
    insert(this, name, listener, false);
    return this;
  }

  prependListener(name: EventName, listener: Listener): this {
    insert(this, name, listener, true);
    return this;
  }

  once(name: EventName, listener: Listener): this {
    this.on(name, singleUse(this, name, listener));
    return this;
  }

  prependOnceListener(name: EventName, listener: Listener): this {
    this.prependListener(name, singleUse(this, name, listener));
    return this;
  }

  removeListener(name: EventName, listener: Listener): this {
    checkFunction(listener, 'listener');
    const table = this._events;
    const entry = table?.[name];
    if (table === undefined || entry === undefined) return this;
    if (typeof entry === 'function') {
      if (!matches(entry, listener)) return this;
      forget(this, table, name);
    } else {
      // The wrappers of once() go oldest first, and each is listed only once.
      let index = entry[0] === listener && entry[0].listener !== undefined ? 0 : entry.length - 1;
      while (index >= 0 && !matches(entry[index], listener)) index--;
      if (index < 0) return this;
      if (entry.length === 1) forget(this, table, name);
      else table[name] = withoutListener(entry, index);
    }
    if (table.removeListener !== undefined) this.emit('removeListener', name, unwrap(listener));
    return this;
  }

  removeAllListeners(name?: EventName): this {
    const table = this._events;
    if (table === undefined) return this;
    const isObserved = table.removeListener !== undefined;
    if (arguments.length === 0) {
      if (isObserved) {
        for (const each of Reflect.ownKeys(table)) if (each !== 'removeListener') this.removeAllListeners(each);
        this.removeAllListeners('removeListener');
      }
      this._events = emptyTable();
      this._eventsCount = 0;
    } else if (isObserved) {
      for (const listener of listed(this, name as EventName).reverse())
        this.removeListener(name as EventName, listener);
    } else if (table[name as EventName] !== undefined) {
      forget(this, table, name as EventName);
    }
    return this;
  }

  listeners(name: EventName): Listener[] {
    return listed(this, name).map(unwrap);
  }

  rawListeners(name: EventName): Listener[] {
    return listed(this, name);
  }

  listenerCount(name: EventName, listener?: Listener): number {
    if (listener != null) return listed(this, name).filter((each) => matches(each, listener)).length;
    const entry = this._events?.[name];
    if (entry === undefined) return 0;
    return typeof entry === 'function' ? 1 : entry.length;
  }

  eventNames(): EventName[] {
    const table = this._events;
    return table === undefined ? [] : Reflect.ownKeys(table).filter((name) => table[name] !== undefined);
  }
}

/** Gives a new emitter its fields. It keeps the listeners of one that is constructed twice. */
export function initEmitter(
  emitter: EventEmitterMembers,
  options: EmitterOptions | null | undefined,
  makeTable = emptyTable,
): void {
  const table = emitter._events;
  if (table === undefined || table === Object.getPrototypeOf(emitter)._events) {
    emitter._events = makeTable();
    emitter._eventsCount = 0;
  }
  emitter._maxListeners ||= undefined;
  const capture = options?.captureRejections;
  if (capture) checkBoolean(capture, 'options.captureRejections');
  emitter[kCapture] = capture || defaults[kCapture];
  emitterWatch.created?.(emitter);
}

function limitOf(emitter: EventEmitterMembers): number {
  return emitter._maxListeners ?? listenerLimit.byDefault;
}

function matches(candidate: Listener, listener: Listener): boolean {
  return candidate === listener || candidate.listener === listener;
}

function listed(emitter: EventEmitterMembers, name: EventName): Listener[] {
  const entry = emitter._events?.[name];
  if (entry === undefined) return [];
  return typeof entry === 'function' ? [entry] : entry.slice();
}

function insert(emitter: EventEmitterMembers, name: EventName, listener: Listener, atFront: boolean): void {
  checkFunction(listener, 'listener');
  let table = emitter._events;
  if (table === undefined) {
    table = emitter._events = (emitter[kMakeTable] ?? emptyTable)();
    emitter._eventsCount = 0;
  } else if (table.newListener !== undefined) {
    emitter.emit('newListener', name, unwrap(listener));
    table = emitter._events as ListenerTable;
  }

  const entry = table[name];
  if (entry === undefined) {
    table[name] = listener;
    emitter._eventsCount++;
    return;
  }
  if (typeof entry === 'function') table[name] = atFront ? [listener, entry] : [entry, listener];
  else table[name] = withListener(entry, listener, atFront);
  const list = table[name];
  const limit = limitOf(emitter);
  if (list.length > limit && limit > 0 && !list.warned) {
    list.warned = true;
    warnOfLeak('EventEmitter', emitter, name, list.length, limit);
  }
}

function forget(emitter: EventEmitterMembers, table: ListenerTable, name: EventName): void {
  emitter._eventsCount--;
  vacate(table, name);
}

function singleUse(emitter: EventEmitterMembers, name: EventName, listener: Listener): Listener {
  checkFunction(listener, 'listener');
  let isSpent = false;
  const wrapper = (...args: unknown[]): unknown => {
    if (isSpent) return;
    isSpent = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  };
  wrapper.listener = listener;
  return wrapper;
}

function unhandled(value: unknown): Error {
  if (value instanceof Error) return value;
  let shown: string;
  try {
    shown = inspection().inspect(value);
  } catch {
    shown = String(value);
  }
  return Object.assign(ERR_UNHANDLED_ERROR(shown), { context: value });
}

function watchResult(emitter: EventEmitterMembers, result: unknown, name: EventName, ...args: unknown[]): void {
  try {
    const then = (result as PromiseLike<unknown> | null)?.then;
    if (typeof then !== 'function') return;
    // A tick, so that a throw from there is an uncaught exception and not one more rejection.
    then.call(result, undefined, (reason) => nextTick(reportRejection, emitter, reason, name, args));
  } catch (error) {
    emitter.emit('error', error);
  }
}

function reportRejection(emitter: EventEmitterMembers, reason: unknown, name: EventName, args: unknown[]): void {
  const handler = Reflect.get(emitter, captureRejectionSymbol);
  if (typeof handler === 'function') {
    handler.call(emitter, reason, name, ...args);
    return;
  }
  // An 'error' listener that rejects would otherwise be called for ever.
  const wasCapturing = emitter[kCapture];
  emitter[kCapture] = false;
  try {
    emitter.emit('error', reason);
  } finally {
    emitter[kCapture] = wasCapturing;
  }
}

export type EventEmitter = EventEmitterMembers;
export const EventEmitter = callableClass(function EventEmitter(this: EventEmitterMembers, options?: EmitterOptions) {
  initEmitter(this, options);
}, EventEmitterMembers);

const defaults: EventEmitterMembers = Object.assign(EventEmitter.prototype, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,
  addListener: EventEmitterMembers.prototype.on,
  off: EventEmitterMembers.prototype.removeListener,
});
Object.defineProperty(defaults, kCapture, { value: false, writable: true });

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => defaults[kCapture],
    set(value: unknown) {
      checkBoolean(value, 'EventEmitter.captureRejections');
      defaults[kCapture] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => listenerLimit.byDefault,
    set(value: unknown) {
      checkNumber(value, 'defaultMaxListeners', 0);
      listenerLimit.byDefault = value;
    },
  },
});
