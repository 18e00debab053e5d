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

/** Defines a property whose value is made on first read. Reading or assigning leaves a plain property. */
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

/** Defines a lazy property for each of some exports of a module, under the export's own name. */
export function defineLazyExports<Module>(
  target: object,
  load: () => Module,
  names: NoInfer<keyof Module>[],
  enumerable = true,
): void {
  const make = (name: keyof Module) => load()[name];
  for (const name of names) defineLazy(target, name, make, enumerable);
}

/**
 * Like defineLazyExports(), for functions that are not classes. Each is a plain property from the start, because
 * stubs, automocks and promisifyAll() skip getters. Its module loads at the first call.
 */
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
