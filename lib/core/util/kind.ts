// What an object really is, and how to read its inner value however its prototype was changed.

import * as native from '../../native/types';

// As property names, these strings are interned, and so compare with literals by address.
const KINDS = Object.keys(Object.fromEntries(native.kindNames().map((name) => [name, true]))) as Kind[];

export type Kind = native.Kind;
export type Key = string | symbol;
export type Fields = Record<PropertyKey, unknown>;

export function kindOf(value: object): Kind {
  return KINDS[native.kindOf(value)];
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** A built-in method or getter, as a function of its receiver. */
function builtIn<T>(prototype: object, key: PropertyKey): (receiver: unknown, ...args: unknown[]) => T {
  const { get, value } = Object.getOwnPropertyDescriptor(prototype, key) as PropertyDescriptor;
  return Function.prototype.call.bind(get ?? value);
}

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);
export const typedArrayName = builtIn<string | undefined>(typedArrayPrototype, Symbol.toStringTag);
export const typedArrayLength = builtIn<number>(typedArrayPrototype, 'length');
export const timeOf = builtIn<number>(Date.prototype, 'getTime');
export const functionSource = builtIn<string>(Function.prototype, 'toString');
export const objectTag = builtIn<string>(Object.prototype, 'toString');
export const hasOwn = builtIn<boolean>(Object.prototype, 'hasOwnProperty');
export const isEnumerable = builtIn<boolean>(Object.prototype, 'propertyIsEnumerable');
export const getterOf = builtIn<unknown>(Object.prototype, '__lookupGetter__');
export const inheritsFrom = builtIn<boolean>(Object.prototype, 'isPrototypeOf');

export interface Collection {
  size(collection: object): number;
  entries(collection: object): Iterable<[key: unknown, value: unknown]>;
  has(collection: object, key: unknown): boolean;
  get?(collection: object, key: unknown): unknown;
}

function collection(prototype: object): Collection {
  return { size: builtIn(prototype, 'size'), entries: builtIn(prototype, 'entries'), has: builtIn(prototype, 'has') };
}

export const MAP: Collection = { ...collection(Map.prototype), get: builtIn(Map.prototype, 'get') };
export const SET = collection(Set.prototype);

export const UNBOX = {
  Number: builtIn(Number.prototype, 'valueOf'),
  String: builtIn(String.prototype, 'valueOf'),
  Boolean: builtIn(Boolean.prototype, 'valueOf'),
  BigInt: builtIn(BigInt.prototype, 'valueOf'),
  Symbol: builtIn(Symbol.prototype, 'valueOf'),
};

/** Made by an Error constructor of any realm, or inheriting from this realm's. */
export function isError(value: unknown): value is Error {
  return native.isNativeError(value) || inheritsFrom(Error.prototype, value);
}

const { keys, getOwnPropertySymbols } = Object;

export function enumerableKeys(object: object): Key[] {
  const found: Key[] = keys(object);
  const symbols = getOwnPropertySymbols(object);
  return symbols.length === 0 ? found : found.concat(symbols.filter((symbol) => isEnumerable(object, symbol)));
}

/** The indices of a sparse array that hold something, in order. */
export function filledIndices(array: unknown[]): number[] {
  return keys(array)
    .filter((key) => /^(?:0|[1-9]\d*)$/.test(key) && Number(key) < array.length)
    .map(Number);
}
