import { defineLazyValue } from '../../native/library';

export { defineLazyValue };

/** Defers work, often an import, until its first use: `const zlib = lazy(() => require(import('./zlib')))`. */
export function lazy<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

function settle(owner: object, key: PropertyKey, value: unknown, enumerable: boolean): void {
  Reflect.defineProperty(owner, key, { value, enumerable, configurable: true, writable: true });
}

/** Defines a getter, for where Node has one too. Reading or assigning leaves a plain property. */
export function defineLazy<Key extends PropertyKey>(
  target: object,
  key: Key,
  make: (key: Key) => unknown,
  enumerable = true,
): void {
  // The snapshot holds many of these, so each keeps to two closures.
  let value: unknown;
  Object.defineProperty(target, key, {
    enumerable,
    configurable: true,
    get() {
      value ??= make(key);
      settle(target, key, value, enumerable);
      return value;
    },
    set(assigned: unknown) {
      settle(this, key, assigned, enumerable);
    },
  });
}

/** Defines a lazy getter for each of some exports of a module, under the export's own name. */
export function defineLazyExports<Module>(
  target: object,
  load: () => Module,
  names: NoInfer<keyof Module>[],
  enumerable = true,
): void {
  const make = (name: keyof Module) => load()[name];
  for (const name of names) defineLazy(target, name, make, enumerable);
}

/** The same with plain properties, because stubs, automocks and promisifyAll() skip getters. */
export function defineLazyClasses<Module>(
  target: object,
  load: () => Module,
  names: NoInfer<keyof Module & string>[],
): void {
  const make = (name: keyof Module) => load()[name];
  for (const name of names) defineLazyValue(target, name, make);
}

/** Likewise for functions that are not classes. Their module loads at the first call, and not when they are read. */
export function defineLazyFunctions<Module>(target: object, load: () => Module, names: NoInfer<keyof Module>[]): void {
  for (const name of names) {
    let loaded: (...args: unknown[]) => unknown;
    const named = {
      [name]: function (this: unknown, ...args: unknown[]) {
        loaded ??= load()[name] as typeof loaded;
        return Reflect.apply(loaded, this, args);
      },
    };
    Object.assign(target, named);
  }
}
