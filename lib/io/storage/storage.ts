// The web's Storage. An instance is a Proxy, since its items are its properties too.

import { exposeInterface, type InspectOptions, kInspect, showFields } from '../../core/classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../../core/errors/common';
import { QuotaExceededError } from '../../core/errors/dom-exception';

/** In bytes of UTF-16, for the keys and values together. */
export const QUOTA = 10 * 1024 * 1024;

export interface Items {
  readonly size: number;
  keys(): readonly string[];
  keyAt(index: number): string | undefined;
  get(key: string): string | undefined;
  /** False, with nothing changed, if the items would exceed the quota. */
  set(key: string, value: string): boolean;
  delete(key: string): void;
  clear(): void;
}

const itemsOfStorage = new WeakMap<object, Items>();

function itemsOf(storage: object): Items {
  const items = itemsOfStorage.get(storage);
  if (!items) throw ERR_INVALID_THIS('Storage');
  return items;
}

function store(items: Items, key: string, value: unknown): void {
  if (!items.set(key, `${value}`)) throw new QuotaExceededError('Setting the value exceeded the quota');
}

function keyOf(args: unknown[]): string {
  if (args.length === 0) throw ERR_MISSING_ARGS('key');
  return `${args[0]}`;
}

export class Storage {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get length(): number {
    return itemsOf(this).size;
  }

  key(...args: [index: number]): string | null {
    return itemsOf(this).keyAt(Number(keyOf(args)) >>> 0) ?? null;
  }

  getItem(...args: unknown[]): string | null {
    return itemsOf(this).get(keyOf(args)) ?? null;
  }

  setItem(...args: unknown[]): void {
    if (args.length < 2) throw ERR_MISSING_ARGS('key', 'value');
    store(itemsOf(this), keyOf(args), args[1]);
  }

  removeItem(...args: unknown[]): void {
    itemsOf(this).delete(keyOf(args));
  }

  clear(): void {
    itemsOf(this).clear();
  }

  [kInspect](depth: number, options: InspectOptions): string {
    return showFields(this, { ...this }, depth, options);
  }
}
exposeInterface(Storage, 'Storage');

export function storageOf(items: Items): Storage {
  // A method's name hides an item of the same name.
  const item = (target: object, key: string | symbol) =>
    typeof key === 'string' && !(key in target) ? items.get(key) : undefined;
  const storage = new Proxy<Storage>(Object.create(Storage.prototype), {
    get: (target, key, receiver) => item(target, key) ?? Reflect.get(target, key, receiver),
    has: (target, key) => key in target || item(target, key) !== undefined,
    ownKeys: (target) => [...items.keys().filter((key) => !(key in target)), ...Reflect.ownKeys(target)],
    getOwnPropertyDescriptor(target, key) {
      const value = item(target, key);
      if (value === undefined) return Reflect.getOwnPropertyDescriptor(target, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
    set(target, key, value) {
      if (typeof key === 'symbol') return Reflect.set(target, key, value);
      store(items, key, value);
      return true;
    },
    defineProperty(target, key, descriptor) {
      if (typeof key === 'symbol') return Reflect.defineProperty(target, key, descriptor);
      if (!('value' in descriptor)) return false;
      store(items, key, descriptor.value);
      return true;
    },
    deleteProperty(target, key) {
      if (typeof key === 'string') items.delete(key);
      return Reflect.deleteProperty(target, key);
    },
    preventExtensions: () => false,
  });
  itemsOfStorage.set(storage, items);
  return storage;
}
