// What an object is called: the name of its class and its Symbol.toStringTag.

import { constructorName } from '../../../native/introspect';
import { type Fields, inheritsFrom, isEnumerable } from '../kind';
import type { Printer } from './printer';

const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;

const BUILT_IN_CLASSES = [
  Object,
  Array,
  Function,
  Map,
  Set,
  Date,
  RegExp,
  Promise,
  WeakMap,
  WeakSet,
  WeakRef,
  ArrayBuffer,
  DataView,
  Number,
  String,
  Boolean,
  Symbol,
  BigInt,
  Error,
  AggregateError,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
  getPrototypeOf(Uint8Array),
];
const BUILT_IN_NAMES = new Set<unknown>([
  ...BUILT_IN_CLASSES.map((known) => known.name),
  'SharedArrayBuffer',
  'Float16Array',
]);
const NAME_BY_PROTOTYPE = new Map<object, string>(BUILT_IN_CLASSES.map((known) => [known.prototype, known.name]));

/** Goes by name, so that the classes of other realms count. */
export function isBuiltInPrototype(prototype: object): boolean {
  const owner = getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  return typeof owner === 'function' && BUILT_IN_NAMES.has(owner.name);
}

function declaredName(value: object): string | undefined {
  for (let link = getPrototypeOf(value); link !== null; link = getPrototypeOf(link)) {
    const known = NAME_BY_PROTOTYPE.get(link);
    if (known !== undefined) return known;
    const owner = getOwnPropertyDescriptor(link, 'constructor')?.value;
    if (typeof owner !== 'function' || owner.name === '') continue;
    if (owner.prototype === link || (owner.prototype && inheritsFrom(owner.prototype, value)))
      return String(owner.name);
  }
}

/** Null if the object has no prototype. */
export function classNameOf(printer: Printer, value: object): string | null {
  const declared = declaredName(value);
  if (declared !== undefined) return declared;
  const prototype = getPrototypeOf(value);
  if (prototype === null) return null;
  if (printer.isTooDeep()) return `${constructorName(value)} <Complex prototype>`;
  printer.level++;
  const inherited = classNameOf(printer, prototype);
  printer.level--;
  return `${constructorName(value)} <${inherited ?? printer.outline(prototype)}>`;
}

/** Empty if there is none, or if it will be listed among the properties. */
export function tagOf(value: object, showHidden: boolean): string {
  try {
    const tag = (value as Fields)[Symbol.toStringTag];
    if (typeof tag !== 'string') return '';
    return (showHidden ? hasOwn : isEnumerable)(value, Symbol.toStringTag) ? '' : tag;
  } catch {
    return '';
  }
}

// "FooMap" says "Map" already, but "Settings" does not say "Set".
function mentions(name: string, tag: string): boolean {
  const at = name.indexOf(tag);
  return at !== -1 && !/[a-z]/.test(name.charAt(at + tag.length));
}

/** "Foo(2) [Map]". `kind` stands in for the name of an object without a prototype. */
export function heading({ name, tag }: { name: string | null; tag: string }, kind: string, size?: number): string {
  const sized = size === undefined ? (name ?? kind) : `${name ?? kind}(${size})`;
  if (name === null) return `[${sized}: null prototype]${tag === '' || tag === kind ? '' : ` [${tag}]`}`;
  return tag === '' || mentions(name, tag) ? sized : `${sized} [${tag}]`;
}
