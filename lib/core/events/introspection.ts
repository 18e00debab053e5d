// The functions of node:events that take either an EventEmitter or an EventTarget.

import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkNumber } from '../errors/validate';
import { lazy } from '../library/lazy';
import type { EventEmitter, EventName } from './emitter';
import { listenerLimit } from './leak-warning';
import type { Registry } from './registry';

const targets = lazy(() => require(import('./target')));

function hasMethod(value: unknown, name: keyof EventEmitter): value is EventEmitter {
  return typeof (value as EventEmitter | null | undefined)?.[name] === 'function';
}

function registryOf(target: unknown, name: string): Registry {
  if (!targets().isEventTarget(target)) throw ERR_INVALID_ARG_TYPE(name, ['EventEmitter', 'EventTarget'], target);
  return targets().registryOf(target);
}

export function getEventListeners(emitter: unknown, name: EventName): unknown[] {
  if (hasMethod(emitter, 'listeners')) return emitter.listeners(name);
  return registryOf(emitter, 'emitter')
    .of(name as string)
    .map(({ listener }) => listener);
}

export function listenerCount(emitter: unknown, name: EventName): number {
  if (hasMethod(emitter, 'listenerCount')) return emitter.listenerCount(name);
  return registryOf(emitter, 'emitter').count(name as string);
}

export function getMaxListeners(emitter: unknown): number {
  return hasMethod(emitter, 'getMaxListeners')
    ? emitter.getMaxListeners()
    : registryOf(emitter, 'emitter').maxListeners;
}

export function setMaxListeners(limit: number = listenerLimit.byDefault, ...emitters: unknown[]): void {
  checkNumber(limit, 'setMaxListeners', 0);
  if (emitters.length === 0) listenerLimit.byDefault = limit;
  for (const emitter of emitters) {
    if (hasMethod(emitter, 'setMaxListeners')) emitter.setMaxListeners(limit);
    else registryOf(emitter, 'eventTargets').maxListeners = limit;
  }
}
