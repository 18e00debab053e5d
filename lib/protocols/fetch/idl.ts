// Web IDL's conversions and iterators, with the messages that Node's fetch gives.

import { inspectInner } from '../../core/classes/web-interface';

export function illegalInvocation(): TypeError {
  return Object.assign(new TypeError('Illegal invocation'), { code: 'ERR_INVALID_THIS' });
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}

/** A value as a message shows it. */
export function show(value: unknown): string {
  return typeof value === 'string' ? `"${value}"` : inspectInner(value);
}

export function requireArguments(count: number, needed: number, where: string): void {
  if (count >= needed) return;
  const found = count === 0 ? '0' : `only ${count}`;
  throw new TypeError(`${where}: ${needed} argument${needed === 1 ? '' : 's'} required, but ${found} found.`);
}

function toText(value: unknown, where: string, what: string, type: string): string {
  if (typeof value !== 'symbol') return `${value}`;
  throw new TypeError(`${where}: ${what} is a symbol, which cannot be converted to a ${type}.`);
}

export function toUsvString(value: unknown, where: string, what: string): string {
  return (typeof value === 'string' ? value : toText(value, where, what, 'DOMString')).toWellFormed();
}

const BEYOND_A_BYTE = /[\u0100-\uffff]/;

export function toByteString(value: unknown, where: string, what: string): string {
  const text = typeof value === 'string' ? value : toText(value, where, what, 'ByteString');
  if (!BEYOND_A_BYTE.test(text)) return text;
  const index = text.search(BEYOND_A_BYTE);
  throw new TypeError(
    `Cannot convert argument to a ByteString because the character at index ${index} has a value of ` +
      `${text.charCodeAt(index)} which is greater than 255.`,
  );
}

export function toEnum<Value extends string>(value: unknown, values: readonly Value[], where: string): Value {
  const text = `${value}` as Value;
  if (values.includes(text)) return text;
  throw new TypeError(`${where}: ${text} is not an accepted type. Expected one of ${values.join(', ')}.`);
}

export type Dictionary = Record<string, unknown>;

export function toDictionary(value: unknown, where: string): Dictionary | undefined {
  if (value === undefined || value === null) return undefined;
  if (isObject(value)) return value as Dictionary;
  throw new TypeError(`${where}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

export type Pair<Value> = readonly [string, Value];

/** Adds keys(), values(), entries() and forEach(). `pairsOf` checks its argument, and is asked again at each step. */
export function makeIterable<Value>(
  prototype: object,
  name: string,
  pairsOf: (owner: unknown) => readonly Pair<Value>[],
): void {
  class PairIterator {
    readonly #owner: unknown;
    /** Which half of a pair to give, or undefined for both. */
    readonly #half: 0 | 1 | undefined;
    #index = 0;

    constructor(owner: unknown, half?: 0 | 1) {
      pairsOf(owner);
      this.#owner = owner;
      this.#half = half;
    }

    next(): IteratorResult<unknown> {
      if (!isObject(this) || !(#owner in this))
        throw new TypeError(`'next' called on an object that does not implement interface ${name} Iterator.`);
      const pairs = pairsOf(this.#owner);
      if (this.#index >= pairs.length) return { value: undefined, done: true };
      const pair = pairs[this.#index++];
      return { value: this.#half === undefined ? [pair[0], pair[1]] : pair[this.#half], done: false };
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
  Reflect.deleteProperty(PairIterator.prototype, 'constructor');
  Object.defineProperties(PairIterator.prototype, {
    next: { enumerable: true },
    [Symbol.toStringTag]: { value: `${name} Iterator`, configurable: true },
  });

  const members = {
    keys(): object {
      return new PairIterator(this, 0);
    },
    values(): object {
      return new PairIterator(this, 1);
    },
    entries(): object {
      return new PairIterator(this);
    },
    forEach(callback: unknown, thisArg: unknown = globalThis): void {
      let pairs = pairsOf(this);
      requireArguments(arguments.length, 1, `${name}.forEach`);
      if (typeof callback !== 'function')
        throw new TypeError(`Failed to execute 'forEach' on '${name}': parameter 1 is not of type 'Function'.`);
      for (let i = 0; i < pairs.length; i++, pairs = pairsOf(this))
        callback.call(thisArg, pairs[i][1], pairs[i][0], this);
    },
  };
  Object.assign(prototype, members);
  Object.defineProperty(prototype, Symbol.iterator, { value: members.entries, writable: true, configurable: true });
}
