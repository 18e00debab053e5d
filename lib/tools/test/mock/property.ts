import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { checkInteger } from '../../../core/errors/validate';

interface Access {
  type: 'get' | 'set';
  value: unknown;
  stack: Error;
}

/** Redefines a property, and returns the function that undoes it. */
export function replaceProperty(object: object, key: PropertyKey, descriptor: PropertyDescriptor): () => void {
  const original = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, original ? descriptor : { ...descriptor, configurable: true });
  return () => {
    if (original) Object.defineProperty(object, key, original);
    else Reflect.deleteProperty(object, key);
  };
}

export class MockPropertyContext {
  readonly #key: PropertyKey;
  readonly #writable: boolean;
  readonly #once = new Map<number, unknown>();
  readonly #putBack: () => void;
  #value: unknown;
  #accesses: Access[] = [];

  constructor(object: object, key: PropertyKey, replacement: [value?: unknown]) {
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    if (!descriptor) throw ERR_INVALID_ARG_VALUE('propertyName', key, 'is not a property of the object');
    this.#key = key;
    this.#writable = descriptor.writable ?? descriptor.set !== undefined;
    this.#value = replacement.length > 0 ? replacement[0] : Reflect.get(object, key);
    this.#putBack = replaceProperty(object, key, {
      get: () => this.#record('get', this.#value),
      set: (value) => this.mockImplementation(value),
    });
  }

  get accesses(): Access[] {
    return [...this.#accesses];
  }

  accessCount(): number {
    return this.#accesses.length;
  }

  mockImplementation(value: unknown): void {
    if (!this.#writable) throw ERR_INVALID_ARG_VALUE('propertyName', this.#key, 'cannot be set');
    this.#value = this.#record('set', value);
  }

  mockImplementationOnce(value: unknown, onAccess = this.#accesses.length): void {
    checkInteger(onAccess, 'onAccess', this.#accesses.length);
    this.#once.set(onAccess, value);
  }

  resetAccesses(): void {
    this.#accesses = [];
  }

  restore(): void {
    this.#putBack();
  }

  #record(type: Access['type'], usual: unknown): unknown {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push({ type, value, stack: new Error() });
    return value;
  }
}
