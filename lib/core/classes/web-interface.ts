import { lazy } from '../library/lazy';

export const kInspect: unique symbol = Symbol.for('nodejs.util.inspect.custom');

const util = lazy(() => require(import('../util/inspect')));

export interface InspectOptions {
  depth?: number | null;
  breakLength?: number;
}

/** For a custom inspector: shows a value that is one level down. */
export function inspectInner(value: unknown, options: InspectOptions = {}): string {
  return util().inspect(value, {
    ...options,
    depth: typeof options.depth === 'number' ? options.depth - 1 : options.depth,
  });
}

/** Makes a class look as Web IDL says: enumerable members, and a tag. */
export function exposeInterface({ prototype }: { prototype: object }, name: string): void {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

export function defineConstants(Class: { prototype: object }, constants: Record<string, number>): void {
  for (const [name, value] of Object.entries(constants)) {
    for (const owner of [Class, Class.prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
  }
}

/** For a custom inspector: the name of the object's class, followed by `fields`. */
export function showFields(owner: object, fields: object, depth: number, options: InspectOptions): string {
  const { name } = owner.constructor;
  return depth < 0 ? name : `${name} ${inspectInner(fields, options)}`;
}
