import { namedKeys, sameBytes } from '../../native/introspect';
import { keyStateOf } from './keys';
import * as inner from './kind';
import { enumerableKeys, type Fields, hasOwn, isEnumerable, isObject, type Key, type Kind, objectTag } from './kind';

/** `anyPrototype` is strict but for prototypes. `partial` asks whether the first value contains the second. */
export type Mode = 'loose' | 'strict' | 'anyPrototype' | 'partial';

const { getPrototypeOf, is, keys } = Object;
const PLAIN_TAG = '[object Object]';

// Web classes keep their state in private fields, or under symbols that a loose comparison skips. These reveal it.
const STATE_GETTERS = new Map([
  ['URL', ['href']],
  ['Event', ['type']],
  ['CustomEvent', ['type', 'detail']],
  ['TextDecoder', ['encoding', 'fatal', 'ignoreBOM']],
  ['PerformanceMark', ['name', 'startTime', 'detail']],
  ['PerformanceMeasure', ['name', 'startTime', 'duration', 'detail']],
]);

function inheritedConstructor(object: object): unknown {
  return hasOwn(object, 'constructor') ? undefined : object.constructor;
}

/** What Object.prototype.toString() tells apart, without building a string for each tagged object. */
function tagOf(value: object): string {
  const own = (value as Fields)[Symbol.toStringTag];
  if (typeof own !== 'string') return objectTag(value);
  return own === 'Object' ? PLAIN_TAG : own;
}

function comparedKind(value: object): Kind {
  const kind = inner.kindOf(value);
  if (kind !== 'Object' && kind !== 'Proxy' && kind !== 'Module') return kind;
  return inner.isError(value) ? 'Error' : 'Object';
}

function elementsWithoutHoles(array: unknown[]): unknown[] {
  if (!array.includes(undefined)) return array;
  return inner.filledIndices(array).map((index) => array[index]);
}

const namedProperties = (list: object) => namedKeys(list, false);
const namedStrings = (list: object) => namedProperties(list).filter((key) => typeof key === 'string');

function bytesOf(value: ArrayBufferLike | DataView): Uint8Array {
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

/** Two objects that are being compared, inside others. */
interface OpenPair {
  a: object;
  b: object;
  outer: OpenPair | undefined;
}

// True if both sides come back to the same pair, and false if only one side comes back at all.
function closedCycle(innermost: OpenPair | undefined, a: object, b: object): boolean | undefined {
  let aRepeats = false;
  let bRepeats = false;
  for (let pair = innermost; pair !== undefined; pair = pair.outer) {
    if (pair.a === a && pair.b === b) return true;
    aRepeats ||= pair.a === a;
    bRepeats ||= pair.b === b;
  }
  return aRepeats === bRepeats ? undefined : false;
}

class DeepComparison {
  private open: OpenPair | undefined = undefined;
  private readonly loose: boolean;
  private readonly partial: boolean;
  private readonly checksClass: boolean;

  constructor(mode: Mode) {
    this.loose = mode === 'loose';
    this.partial = mode === 'partial';
    this.checksClass = mode === 'strict';
  }

  values(a: unknown, b: unknown): boolean {
    if (isObject(a)) return isObject(b) && (a === b || this.objects(a, b));
    if (is(a, b)) return true;
    // biome-ignore lint/suspicious/noDoubleEquals: this is what loose means
    return this.loose && !isObject(b) && a == b;
  }

  private objects(a: object, b: object): boolean {
    const made = this.checksClass ? inheritedConstructor(a) : undefined;
    // The constructors first: asking for a prototype is a call out of optimised code.
    if (
      this.checksClass &&
      (made === undefined || made !== inheritedConstructor(b)) &&
      getPrototypeOf(a) !== getPrototypeOf(b)
    )
      return false;
    const isList = Array.isArray(a);
    // Plain objects and arrays seldom have a tag, and V8 knows that without a look-up.
    const isUsual = isList || made === Object;
    const tag = isUsual ? objectTag(a) : tagOf(a);
    if (tag !== (isUsual ? objectTag(b) : tagOf(b))) return false;

    const outer = this.open;
    const cycle = closedCycle(outer, a, b);
    // A finite part may still be found inside a cycle.
    if (cycle || (cycle === false && !this.partial)) return cycle;

    this.open = { a, b, outer };
    let equal: boolean;
    if (isList) equal = Array.isArray(b) && this.elements(a, b) && this.namedProperties(a, b);
    else if (tag === PLAIN_TAG) equal = this.properties(a, b);
    else equal = this.builtIns(a, b);
    this.open = outer;
    return equal;
  }

  private properties(a: object, b: object): boolean {
    return this.sameFields(a as Fields, this.partial ? undefined : this.keysOf(a), b as Fields, this.keysOf(b));
  }

  private keysOf(object: object): Key[] {
    return this.loose ? keys(object) : enumerableKeys(object);
  }

  private namedProperties(a: object, b: object): boolean {
    const list = this.loose ? namedStrings : namedProperties;
    return this.sameFields(a as Fields, this.partial ? undefined : list(a), b as Fields, list(b));
  }

  private sameFields(a: Fields, aKeys: Key[] | undefined, b: Fields, bKeys: Key[]): boolean {
    if (aKeys !== undefined && aKeys.length !== bKeys.length) return false;
    for (let i = 0; i < bKeys.length; i++) {
      const key = bKeys[i];
      if (aKeys?.[i] !== key && !isEnumerable(a, key)) return false;
      if (!this.values(a[key], b[key])) return false;
    }
    return true;
  }

  private elements(a: unknown[], b: unknown[]): boolean {
    if (this.partial) return a.length >= b.length && this.subsequence(elementsWithoutHoles(a), elementsWithoutHoles(b));
    if (a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) {
      const left = a[i];
      const right = b[i];
      if (left !== undefined && is(left, right)) continue;
      // A sparse array may be far too long to count through.
      if ((left === undefined && !hasOwn(a, i)) || (right === undefined && !hasOwn(b, i))) return this.properties(a, b);
      if (!this.values(left, right)) return false;
    }
    return true;
  }

  private subsequence(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
    let found = 0;
    for (let i = 0; found < b.length && a.length - i >= b.length - found; i++) if (this.values(a[i], b[found])) found++;
    return found === b.length;
  }

  private builtIns(a: object, b: object): boolean {
    const kind = comparedKind(a);
    if (Array.isArray(b) || kind !== comparedKind(b) || !this.contents(kind, a, b)) return false;
    return kind === 'TypedArray' ? this.namedProperties(a, b) : this.properties(a, b);
  }

  private contents(kind: Kind, a: object, b: object): boolean {
    switch (kind) {
      case 'Date':
        return is(inner.timeOf(a), inner.timeOf(b));
      case 'RegExp':
        return ['source', 'flags', 'lastIndex'].every((key) => (a as Fields)[key] === (b as Fields)[key]);
      case 'Error':
        return this.errors(a as Fields, b as Fields);
      case 'TypedArray':
        return this.typedArrays(a as Float64Array, b as Float64Array);
      case 'ArrayBuffer':
      case 'SharedArrayBuffer':
      case 'DataView':
        return this.partial
          ? this.subsequence(bytesOf(a as DataView), bytesOf(b as DataView))
          : sameBytes(a as DataView, b as DataView);
      case 'Map':
        return this.entries(a, b, inner.MAP);
      case 'Set':
        return this.entries(a, b, inner.SET);
      case 'Number':
      case 'String':
      case 'Boolean':
      case 'BigInt':
      case 'Symbol':
        return is(inner.UNBOX[kind](a), inner.UNBOX[kind](b));
      case 'WeakMap':
      case 'WeakSet':
      case 'Promise':
        return false;
      default:
        return this.hiddenState(a, b);
    }
  }

  private hiddenState(a: object, b: object): boolean {
    const getters = STATE_GETTERS.get(tagOf(a));
    if (getters) return getters.every((key) => this.values((a as Fields)[key], (b as Fields)[key]));
    return deepEqual(keyStateOf(a)?.comparable(), keyStateOf(b)?.comparable(), 'strict');
  }

  private errors(a: Fields, b: Fields): boolean {
    if (hasOwn(a, 'cause') !== hasOwn(b, 'cause') && (!this.partial || hasOwn(b, 'cause'))) return false;
    return ['message', 'name', 'cause', 'errors'].every((key) => {
      const isLeftOut = this.partial && (b[key] === undefined || (key === 'message' && b[key] === ''));
      return isLeftOut || isEnumerable(b, key) || this.values(a[key], b[key]);
    });
  }

  private typedArrays(a: Float64Array, b: Float64Array): boolean {
    const type = inner.typedArrayName(a) as string;
    if (type !== inner.typedArrayName(b)) return false;
    if (this.partial) return this.subsequence(a, b);
    if (this.loose && type.startsWith('Float'))
      return a.length === b.length && a.every((element, i) => element === b[i]);
    return sameBytes(a, b);
  }

  // Pairs each entry of `b` with a different one of `a`. In a Set, an entry's value is its key.
  private entries(a: object, b: object, collection: inner.Collection): boolean {
    const { size, entries, has, get } = collection;
    if (this.partial ? size(a) < size(b) : size(a) !== size(b)) return false;
    let unpaired: Map<unknown, unknown> | undefined;
    for (const { 0: key, 1: value } of entries(b)) {
      const found = get?.(a, key);
      if ((found !== undefined || has(a, key)) && (!get || this.values(found, value))) continue;
      if (!this.loose && !isObject(key)) return false;
      unpaired ??= new Map();
      unpaired.set(key, value);
    }
    return unpaired === undefined || this.pairUp(a, b, collection, unpaired);
  }

  private pairUp(
    a: object,
    b: object,
    { entries, has, get }: inner.Collection,
    unpaired: Map<unknown, unknown>,
  ): boolean {
    // Reversed, so that entries in the same order are found, and removed, at the cheap end.
    const candidates = [...entries(a)].filter(([key]) => unpaired.has(key) || !has(b, key)).reverse();
    return [...unpaired].every(([key, value]) => {
      const at = candidates.findLastIndex(
        (candidate) => this.values(candidate[0], key) && (!get || this.values(candidate[1], value)),
      );
      if (at !== -1) candidates.splice(at, 1);
      return at !== -1;
    });
  }
}

export function deepEqual(actual: unknown, expected: unknown, mode: Mode): boolean {
  return new DeepComparison(mode).values(actual, expected);
}

export function isDeepStrictEqual(first: unknown, second: unknown, skipPrototype?: boolean): boolean {
  return deepEqual(first, second, skipPrototype ? 'anyPrototype' : 'strict');
}
