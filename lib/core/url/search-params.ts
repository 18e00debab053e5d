import { refuseCloning } from '../classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../classes/web-interface';
import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../errors/common';
import { checkFunction } from '../errors/validate';
import { ERR_ARG_NOT_ITERABLE, ERR_INVALID_TUPLE } from './errors';
import { decodeField, encodeField, splitPairs } from './percent';

/** Names and values in turn. */
type Fields = string[];

const usv = (value: unknown) => `${value}`.toWellFormed();

function parseFields(query: string): Fields {
  const fields: Fields = [];
  splitPairs(query[0] === '?' ? query.slice(1) : query, '&', '=', Infinity, (name, value, isEscaped) => {
    fields.push(isEscaped ? decodeField(name) : name, isEscaped ? decodeField(value) : value);
  });
  return fields;
}

export function serializeFields(fields: Fields): string {
  let query = '';
  for (let i = 0; i < fields.length; i++) {
    query += (i % 2 === 1 ? '=' : i > 0 ? '&' : '') + encodeField(fields[i]);
  }
  return query;
}

function fieldsOfPairs(pairs: Iterable<unknown>): Fields {
  const fields: Fields = [];
  for (const pair of pairs as Iterable<Iterable<unknown>>) {
    if (Object(pair) !== pair || typeof pair[Symbol.iterator] !== 'function') throw ERR_INVALID_TUPLE();
    const items = Array.isArray(pair) ? pair : [...pair];
    if (items.length !== 2) throw ERR_INVALID_TUPLE();
    fields.push(usv(items[0]), usv(items[1]));
  }
  return fields;
}

function fieldsOfRecord(record: object): Fields {
  const fields: Fields = [];
  let isAnyNameMended = false;
  for (const key of Reflect.ownKeys(record)) {
    if (!Object.prototype.propertyIsEnumerable.call(record, key)) continue;
    const name = usv(key);
    isAnyNameMended ||= name !== key;
    fields.push(name, usv((record as Record<string | symbol, unknown>)[key]));
  }
  // Two keys can become one name once their lone surrogates are replaced.
  return isAnyNameMended ? [...new Map(selectAll(fields, selectPair))].flat() : fields;
}

function toFields(init: unknown): Fields {
  if (init === undefined || init === null) return [];
  if (typeof init !== 'object' && typeof init !== 'function') return parseFields(usv(init));
  const iterate = (init as Partial<Iterable<unknown>>)[Symbol.iterator];
  if (iterate === undefined || iterate === null) return fieldsOfRecord(init);
  if (typeof iterate !== 'function') throw ERR_ARG_NOT_ITERABLE('Query pairs');
  return fieldsOfPairs(init as Iterable<unknown>);
}

function indexOfPair(fields: Fields, name: string, value?: string): number {
  for (let i = 0; i < fields.length; i += 2) {
    if (fields[i] === name && (value === undefined || fields[i + 1] === value)) return i;
  }
  return -1;
}

function removePairs(fields: Fields, from: number, name: string, value?: string): void {
  let kept = from;
  for (let i = from; i < fields.length; i += 2) {
    if (fields[i] === name && (value === undefined || fields[i + 1] === value)) continue;
    fields[kept++] = fields[i];
    fields[kept++] = fields[i + 1];
  }
  fields.length = kept;
}

type Select<T> = (fields: Fields, index: number) => T;
const selectName: Select<string> = (fields, index) => fields[index];
const selectValue: Select<string> = (fields, index) => fields[index + 1];
const selectPair: Select<[string, string]> = (fields, index) => [fields[index], fields[index + 1]];

function selectAll<T>(fields: Fields, select: Select<T>, from = 0): T[] {
  return Array.from({ length: (fields.length - from) / 2 }, (_, i) => select(fields, from + i * 2));
}

function showItems(name: string, items: string[], { breakLength = 80 }: InspectOptions = {}): string {
  const line = items.join(', ');
  return line.length > breakLength ? `${name} {\n  ${items.join(',\n  ')} }` : `${name} { ${line} }`;
}

class URLSearchParamsIterator<T> extends Iterator<T> {
  #params: URLSearchParams;
  #select: Select<T>;
  #index = 0;

  constructor(params: URLSearchParams, select: Select<T>) {
    super();
    fieldsOf(params);
    this.#params = params;
    this.#select = select;
  }

  next(): IteratorResult<T, undefined> {
    if (typeof this !== 'object' || this === null || !(#index in this))
      throw ERR_INVALID_THIS('URLSearchParamsIterator');
    const fields = fieldsOf(this.#params);
    if (this.#index >= fields.length) return { value: undefined, done: true };
    this.#index += 2;
    return { value: this.#select(fields, this.#index - 2), done: false };
  }

  [kInspect](depth: number, options?: InspectOptions): string {
    if (depth < 0) return '[Object]';
    const rest = selectAll(fieldsOf(this.#params), this.#select, this.#index);
    return showItems(
      'URLSearchParams Iterator',
      rest.map((item) => inspectInner(item, options)),
      options,
    );
  }
}
exposeInterface(URLSearchParamsIterator, 'URLSearchParams Iterator');
Reflect.deleteProperty(URLSearchParamsIterator.prototype, 'constructor');

export let fieldsOf: (params: unknown) => Fields;
/** Makes `params` the view of a URL's query. `onChange` runs after each change that a script makes. */
export let bindParams: (params: URLSearchParams, query: string, onChange?: () => void) => URLSearchParams;

export class URLSearchParams {
  #fields: Fields;
  #onChange: (() => void) | undefined;

  static {
    fieldsOf = (params) => {
      if (typeof params !== 'object' || params === null || !(#fields in params))
        throw ERR_INVALID_THIS('URLSearchParams');
      return params.#fields;
    };
    bindParams = (params, query, onChange) => {
      params.#fields = parseFields(query);
      params.#onChange ??= onChange;
      return params;
    };
  }

  constructor(init: unknown = undefined) {
    this.#fields = toFields(init);
  }

  get size(): number {
    return fieldsOf(this).length / 2;
  }

  append(name: string, value: string): void {
    const fields = fieldsOf(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('name', 'value');
    fields.push(usv(name), usv(value));
    this.#onChange?.();
  }

  delete(name: string, value: string | undefined = undefined): void {
    const fields = fieldsOf(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    removePairs(fields, 0, usv(name), value === undefined ? value : usv(value));
    this.#onChange?.();
  }

  get(name: string): string | null {
    const fields = fieldsOf(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    const index = indexOfPair(fields, usv(name));
    return index === -1 ? null : fields[index + 1];
  }

  getAll(name: string): string[] {
    const fields = fieldsOf(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    const wanted = usv(name);
    return fields.filter((_, i) => i % 2 === 1 && fields[i - 1] === wanted);
  }

  has(name: string, value: string | undefined = undefined): boolean {
    const fields = fieldsOf(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    return indexOfPair(fields, usv(name), value === undefined ? value : usv(value)) !== -1;
  }

  set(name: string, value: string): void {
    const fields = fieldsOf(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('name', 'value');
    const key = usv(name);
    const text = usv(value);
    const index = indexOfPair(fields, key);
    if (index === -1) {
      fields.push(key, text);
    } else {
      fields[index + 1] = text;
      removePairs(fields, index + 2, key);
    }
    this.#onChange?.();
  }

  sort(): void {
    const pairs = selectAll(fieldsOf(this), selectPair);
    this.#fields = pairs.sort(([a], [b]) => Number(a > b) - Number(a < b)).flat();
    this.#onChange?.();
  }

  entries(): IteratorObject<[string, string]> {
    return new URLSearchParamsIterator(this, selectPair);
  }

  forEach(callback: (value: string, name: string, params: this) => void, thisArg: unknown = undefined): void {
    fieldsOf(this);
    checkFunction(callback, 'callback');
    for (let i = 0; i < this.#fields.length; i += 2) callback.call(thisArg, this.#fields[i + 1], this.#fields[i], this);
  }

  keys(): IteratorObject<string> {
    return new URLSearchParamsIterator(this, selectName);
  }

  values(): IteratorObject<string> {
    return new URLSearchParamsIterator(this, selectValue);
  }

  toString(): string {
    return serializeFields(fieldsOf(this));
  }

  [kInspect](depth: number, options?: InspectOptions): string {
    const pairs = selectAll(fieldsOf(this), selectPair);
    if (depth < 0) return '[Object]';
    const items = pairs.map((pair) => pair.map((field) => inspectInner(field, options)).join(' => '));
    return items.length === 0 ? `${this.constructor.name} {}` : showItems(this.constructor.name, items, options);
  }

  declare [Symbol.iterator]: () => IteratorObject<[string, string]>;
}
exposeInterface(URLSearchParams, 'URLSearchParams');
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});
refuseCloning(URLSearchParams);
