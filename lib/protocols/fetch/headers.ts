// https://fetch.spec.whatwg.org/#headers-class. As on Node, no name is forbidden.

import { refuseCloning } from '../../core/classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import { isProxy } from '../../core/util/types';
import { isToken } from '../http/outgoing-fields';
import { HeaderList } from './header-list';
import { illegalInvocation, isObject, makeIterable, type Pair, requireArguments, show, toByteString } from './idl';

const CONSTRUCTOR = 'Headers constructor';
const NEEDS_A_LOOK = /^[\t ]|[\0\n\r\u0100-\uffff]|[\t ]$/;

// A proxy passes on whatever names its clients invent.
const MOST_KEYS_KEPT = 512;
const LONGEST_KEY_KEPT = 64;
const keys = new Map<string, string>();

function keyOf(name: string, where: string): string {
  let key = keys.get(name);
  if (key !== undefined) return key;
  if (!isToken(toByteString(name, where, 'name')))
    throw new TypeError(`${where}: "${name}" is an invalid header name.`);
  key = name.toLowerCase();
  if (keys.size === MOST_KEYS_KEPT) keys.clear();
  if (name.length <= LONGEST_KEY_KEPT) keys.set(name, key);
  return key;
}

function toName(name: unknown, where: string): string {
  return typeof name === 'string' ? name : toByteString(name, where, 'name');
}

function toValue(given: unknown, where: string): string {
  if (typeof given === 'string' && !NEEDS_A_LOOK.test(given)) return given;
  const text = toByteString(given, where, 'value');
  let [start, end] = [0, text.length];
  while (start < end && '\t\n\r '.includes(text[start])) start++;
  while (start < end && '\t\n\r '.includes(text[end - 1])) end--;
  const value = text.slice(start, end);
  if (/[\0\n\r]/.test(value)) throw new TypeError(`${where}: "${value}" is an invalid header value.`);
  return value;
}

function append(list: HeaderList, name: string, value: unknown): void {
  list.append(keyOf(name, 'Headers.append'), name, toValue(value, 'Headers.append'));
}

function appendPairs(list: HeaderList, pairs: Iterable<unknown>): void {
  let index = 0;
  for (const pair of pairs) {
    if (!isObject(pair) || typeof (pair as Iterable<unknown>)[Symbol.iterator] !== 'function') {
      throw new TypeError(`${CONSTRUCTOR}: init[${index}] (${show(pair)}) is not iterable.`);
    }
    const items = Array.isArray(pair) ? pair : [...(pair as Iterable<unknown>)];
    if (items.length !== 2)
      throw new TypeError(`${CONSTRUCTOR}: expected name/value pair to be length 2, found ${items.length}.`);
    append(list, toName(items[0], CONSTRUCTOR), items[1]);
    index++;
  }
}

function appendRecord(list: HeaderList, record: Record<string | symbol, unknown>): void {
  // Asking about each key is slow, and only a proxy or a symbol needs it.
  const isPlain = !isProxy(record) && Object.getOwnPropertySymbols(record).length === 0;
  for (const key of isPlain ? Object.keys(record) : Reflect.ownKeys(record)) {
    if (!isPlain && !Object.prototype.propertyIsEnumerable.call(record, key) && key !== Symbol.iterator) continue;
    const isKnown = typeof key === 'string' && keys.has(key);
    const name = isKnown ? key : toByteString(key, CONSTRUCTOR, `Key ${String(key)} in init`);
    const value = record[name];
    append(list, name, typeof value === 'string' ? value : toByteString(value, CONSTRUCTOR, `init["${name}"]`));
  }
}

/** A new list from a HeadersInit. */
export function toHeaderList(init: unknown): HeaderList {
  if (!isObject(init)) {
    const types = 'sequence<sequence<ByteString>>, record<ByteString, ByteString>';
    throw new TypeError(`${CONSTRUCTOR}: Argument 1 could not be converted to one of: ${types}.`);
  }
  const iterate = (init as Iterable<unknown>)[Symbol.iterator];
  const known = iterate === ownIterate ? findList(init) : undefined;
  if (known !== undefined) return known.copy();
  const list = new HeaderList();
  if (typeof iterate === 'function') appendPairs(list, { [Symbol.iterator]: () => iterate.call(init) });
  else appendRecord(list, init as Record<string, unknown>);
  return list;
}

let findList: (value: object) => HeaderList | undefined;
/** The list for the Headers that is being made. */
let adopted: HeaderList | undefined;

export function headersOver(list: HeaderList): Headers {
  adopted = list;
  return new Headers();
}

function listOf(headers: unknown): HeaderList {
  const list = isObject(headers) ? findList(headers) : undefined;
  if (list === undefined) throw illegalInvocation();
  return list;
}

function changeable(list: HeaderList): HeaderList {
  if (list.isImmutable) throw new TypeError('immutable');
  return list;
}

export class Headers {
  readonly #list: HeaderList;
  declare [Symbol.iterator]: () => Iterator<Pair<string>>;

  static {
    findList = (value) => (#list in value ? value.#list : undefined);
  }

  constructor(init: unknown = undefined) {
    this.#list = adopted ?? (init === undefined ? new HeaderList() : toHeaderList(init));
    adopted = undefined;
  }

  append(name: unknown, value: unknown): void {
    const list = listOf(this);
    requireArguments(arguments.length, 2, 'Headers.append');
    append(changeable(list), toName(name, 'Headers.append'), value);
  }

  delete(name: unknown): void {
    const list = listOf(this);
    requireArguments(arguments.length, 1, 'Headers.delete');
    const key = keyOf(toName(name, 'Headers.delete'), 'Headers.delete');
    changeable(list).delete(key);
  }

  get(name: unknown): string | null {
    const list = listOf(this);
    requireArguments(arguments.length, 1, 'Headers.get');
    return list.get(keyOf(toName(name, 'Headers.get'), 'Headers.get')) ?? null;
  }

  has(name: unknown): boolean {
    const list = listOf(this);
    requireArguments(arguments.length, 1, 'Headers.has');
    return list.get(keyOf(toName(name, 'Headers.has'), 'Headers.has')) !== undefined;
  }

  set(name: unknown, value: unknown): void {
    const list = listOf(this);
    requireArguments(arguments.length, 2, 'Headers.set');
    const text = toName(name, 'Headers.set');
    changeable(list).set(keyOf(text, 'Headers.set'), text, toValue(value, 'Headers.set'));
  }

  getSetCookie(): string[] {
    return listOf(this).cookies();
  }

  [kInspect](_depth: number, options: InspectOptions): string {
    return `Headers ${inspectInner(Object.fromEntries(listOf(this).fields.values()), options)}`;
  }
}
makeIterable(Headers.prototype, 'Headers', (headers) => listOf(headers).sorted());
exposeInterface(Headers, 'Headers');
refuseCloning(Headers);

const ownIterate = Headers.prototype[Symbol.iterator];
