// What Web IDL does for the stream classes: it converts their arguments, and shapes their prototypes.

import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { isObject } from './jobs';

export type Dictionary = Readonly<Record<string, unknown>>;
export type Callback = (this: unknown, ...args: unknown[]) => unknown;

/** The first argument with which this library calls a constructor, to wrap a state that it has made. */
export const INTERNAL = Symbol('internal');

export const NO_MEMBERS: Dictionary = Object.freeze(Object.setPrototypeOf({}, null));

export function toObject(value: unknown, name: string): Dictionary {
  if (value === undefined) return NO_MEMBERS;
  if (!isObject(value)) throw ERR_INVALID_ARG_TYPE(name, 'Object', value);
  return value as Dictionary;
}

export function toDictionary(value: unknown, name: string): Dictionary {
  return value === null ? NO_MEMBERS : toObject(value, name);
}

export function toCallback(value: unknown, name: string): Callback | undefined {
  if (value !== undefined && typeof value !== 'function') throw ERR_INVALID_ARG_TYPE(name, 'Function', value);
  return value as Callback | undefined;
}

/** `callback.call(receiver, ...args)`, whatever a script has done to `call`. */
export const invoke = Function.prototype.call.bind(Function.prototype.call) as (
  callback: Callback,
  receiver: unknown,
  ...args: unknown[]
) => unknown;

/** Finishes a class. inspect() shows what `fields` returns. */
export function exposeClass<T>(Class: { name: string; prototype: T & object }, fields: (instance: T) => object): void {
  const { name, prototype } = Class;
  exposeInterface(Class, name);
  Object.defineProperty(prototype, kInspect, {
    configurable: true,
    writable: true,
    value(this: T, depth: number, options: InspectOptions) {
      if (this === prototype) return this;
      return depth < 0 ? `[${name}]` : `${name} ${inspectInner(fields(this), options)}`;
    },
  });
}
