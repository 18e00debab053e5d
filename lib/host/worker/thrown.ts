// Carries an uncaught value to the parent. Cloning alone would drop an error's class and properties.

import { inspectValue } from '../../core/errors/describe';
import { clone } from '../../native/clone';
import { ERR_WORKER_UNSERIALIZABLE_ERROR } from './errors';

type Property = [key: string, value: Thrown, enumerable: boolean];

export type Thrown =
  | { kind: 'value'; value: unknown }
  | { kind: 'symbol'; key: string }
  | { kind: 'list'; items: Thrown[] }
  | { kind: 'error'; base: string; className: string; properties: Property[] }
  | { kind: 'lost' };

const BASES = { AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, Error };

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

// Its own, and those that its classes give it, such as `name`.
function keysOf(error: Error): Map<string, boolean> {
  const keys = new Map<string, boolean>();
  for (let owner = error; owner && Object.getPrototypeOf(owner); owner = Object.getPrototypeOf(owner)) {
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (!keys.has(key)) keys.set(key, owner === error && Object.prototype.propertyIsEnumerable.call(owner, key));
    }
  }
  return keys;
}

function packError(error: Error, outer: unknown[]): Thrown {
  const properties: Property[] = [];
  for (const [key, enumerable] of keysOf(error)) {
    const value = attempt(() => Reflect.get(error, key));
    if (typeof value === 'function' || outer.includes(value)) continue;
    properties.push([key, packThrown(value, outer), enumerable]);
  }
  const base = Object.entries(BASES).find(([, Class]) => error instanceof Class)?.[0] ?? String(error.name);
  return { kind: 'error', base, className: String(error.constructor?.name ?? base), properties };
}

export function packThrown(value: unknown, outer: unknown[] = []): Thrown {
  const inner = [...outer, value];
  const packed = attempt((): Thrown | undefined => {
    if (outer.includes(value)) return undefined;
    if (Error.isError(value) || value instanceof Error) return packError(value, inner);
    if (Array.isArray(value) && value.some(Error.isError))
      return { kind: 'list', items: value.map((item) => packThrown(item, inner)) };
    const key = typeof value === 'symbol' ? Symbol.keyFor(value) : undefined;
    return key === undefined ? { kind: 'value', value: clone(value) } : { kind: 'symbol', key };
  });
  return packed ?? attempt((): Thrown => ({ kind: 'value', value: inspectValue(value) })) ?? { kind: 'lost' };
}

function unpackError({ base, className, properties }: Thrown & { kind: 'error' }): Error {
  const Base = (Object.hasOwn(BASES, base) ? BASES[base as keyof typeof BASES] : Error) as ErrorConstructor;
  // The program's own class is not here, so one of the same name stands in for it.
  const Class = className === Base.name ? Base : { [className]: class extends Base {} }[className];
  const error = Reflect.construct(Error, [], Class);
  for (const [key, packed, enumerable] of properties) {
    const value = unpackThrown(packed);
    if (!enumerable && key !== 'stack' && key in error && Reflect.get(error, key) === value) continue;
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

export function unpackThrown(thrown: Thrown): unknown {
  switch (thrown.kind) {
    case 'value':
      return thrown.value;
    case 'symbol':
      return Symbol.for(thrown.key);
    case 'list':
      return thrown.items.map(unpackThrown);
    case 'error':
      return unpackError(thrown);
    default:
      return ERR_WORKER_UNSERIALIZABLE_ERROR();
  }
}
