// What Web IDL asks of a class, and a `class` does not give.

import { lazy } from './lazy';

const inspection = lazy<typeof import('./util/inspect')>(() => require('./util/inspect'));

export const kInspect = Symbol.for('nodejs.util.inspect.custom');

/** Makes the members enumerable, and sets the tag that Object.prototype.toString() shows. */
export function defineInterface(Class: { name: string; prototype: object }): void {
  for (const key of Object.getOwnPropertyNames(Class.prototype)) {
    if (key !== 'constructor') Object.defineProperty(Class.prototype, key, { enumerable: true });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

export function defineConstants(Class: { prototype: object }, constants: Record<string, number>): void {
  for (const [name, value] of Object.entries(constants)) {
    for (const owner of [Class, Class.prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
  }
}

export interface InspectOptions {
  depth?: number | null;
}

/** For a kInspect method: the name of the object's class, followed by `fields`. */
export function showFields(owner: object, fields: object, depth: number, options: InspectOptions): string {
  const { name } = owner.constructor;
  if (depth < 0) return name;
  const inner = { ...options, depth: typeof options?.depth === 'number' ? options.depth - 1 : options?.depth };
  return `${name} ${inspection().inspect(fields, inner)}`;
}
