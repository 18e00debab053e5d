/** Defers work, often an import, until its first use: `const zlib = lazy(() => require(import('./zlib')))`. */
export function lazy<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** Defines a property whose value is made on first read. Reading or assigning leaves a plain property. */
export function defineLazy(target: object, key: PropertyKey, make: () => unknown, enumerable = true): void {
  const value = lazy(make);
  const settle = (owner: object, settled: unknown) =>
    Reflect.defineProperty(owner, key, { value: settled, enumerable, configurable: true, writable: true });
  Object.defineProperty(target, key, {
    enumerable,
    configurable: true,
    get() {
      settle(target, value());
      return value();
    },
    set(assigned: unknown) {
      settle(this, assigned);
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
  for (const name of names) defineLazy(target, name, () => load()[name], enumerable);
}
