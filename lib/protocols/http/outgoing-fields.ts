// The fields of a message that is being written. They are joined into text here and not in C++: packages
// read that text as `_header`, and one string crosses over far more cheaply than a list.

import { ERR_HTTP_INVALID_HEADER_VALUE, ERR_INVALID_CHAR, ERR_INVALID_HTTP_TOKEN } from './errors';

export type FieldValue = string | number | readonly (string | number)[];

/** The fields that decide what else a head needs. */
export const enum Role {
  None = 0,
  Connection = 1 << 0,
  ContentLength = 1 << 1,
  TransferEncoding = 1 << 2,
  Date = 1 << 3,
  Expect = 1 << 4,
  Trailer = 1 << 5,
  KeepAlive = 1 << 6,
}

const ROLES = new Map([
  ['connection', Role.Connection],
  ['content-length', Role.ContentLength],
  ['transfer-encoding', Role.TransferEncoding],
  ['date', Role.Date],
  ['expect', Role.Expect],
  ['trailer', Role.Trailer],
  ['keep-alive', Role.KeepAlive],
]);

export function roleOf(key: string): Role {
  return ROLES.get(key) ?? Role.None;
}

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_FIELD_TEXT = /[^\t -~\x80-\xff]/;

export function isToken(text: unknown): text is string {
  return typeof text === 'string' && TOKEN.test(text);
}

export function isFieldText(text: unknown): boolean {
  return !NOT_FIELD_TEXT.test(text as string);
}

export function validateHeaderName(name: unknown, label?: string): asserts name is string {
  if (!isToken(name)) throw ERR_INVALID_HTTP_TOKEN(label || 'Header name', name);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined) throw ERR_HTTP_INVALID_HEADER_VALUE(value, name);
  if (!isFieldText(value)) throw ERR_INVALID_CHAR('header content', name);
}

/** One run of characters, where `+` makes a tree that every message would have to walk. */
export function flat(...pieces: string[]): string {
  return pieces.join('');
}

const REPEATS_WORTH_FLATTENING = 8;

/** A checked name. Servers send the same few names and values over and over, so both are remembered. */
export class FieldName {
  readonly key: string;
  readonly role: Role;
  #lastValue: unknown = '';
  #lastLine: string;
  #repeats = 0;

  constructor(readonly text: string) {
    // As a property key it is interned, and then compares by address.
    [this.key] = Object.keys({ [text.toLowerCase()]: true });
    this.role = roleOf(this.key);
    this.#lastLine = `${text}: \r\n`;
  }

  /** Checks one value, and returns its line. */
  line(value: unknown): string {
    if (value === this.#lastValue) {
      if (++this.#repeats === REPEATS_WORTH_FLATTENING) this.#lastLine = flat(this.text, ': ', `${value}`, '\r\n');
      return this.#lastLine;
    }

    const text = `${value}`;
    if (typeof value !== 'number') validateHeaderValue(this.text, value === undefined ? value : text);
    const line = `${this.text}: ${text}\r\n`;
    if (typeof value === 'string' || typeof value === 'number') {
      this.#lastValue = value;
      this.#lastLine = line;
      this.#repeats = 0;
    }
    return line;
  }
}

// A proxy passes on whatever names its clients invent.
const MOST_NAMES_KEPT = 512;
const names = new Map<unknown, FieldName>();

export function fieldName(name: unknown): FieldName {
  let known = names.get(name);
  if (known === undefined) {
    validateHeaderName(name);
    if (names.size === MOST_NAMES_KEPT) names.clear();
    known = new FieldName(name);
    names.set(name, known);
  }
  return known;
}

export function fieldKey(name: string): string {
  return names.get(name)?.key ?? name.toLowerCase();
}

/** The `uniqueHeaders` option, as the keys of the fields whose values share one line. */
export function uniqueKeys(names: unknown): Set<string> | undefined {
  return Array.isArray(names) ? new Set(names.map((name) => `${name}`.toLowerCase())) : undefined;
}

export interface Field {
  name: FieldName;
  value: FieldValue;
  /** The list that appendHeader() made, and may therefore add to. */
  appended?: (string | number)[];
}

const MOST_FIELDS_SEARCHED = 24;

/** Fields in the order they were set. A search beats a hash table until there are many. */
export class FieldList {
  readonly fields: Field[] = [];
  #index: Map<string, Field> | undefined;

  find(key: string): Field | undefined {
    if (this.#index !== undefined) return this.#index.get(key);
    const { fields } = this;
    for (let i = 0; i < fields.length; i++) if (fields[i].name.key === key) return fields[i];
    return undefined;
  }

  set(name: FieldName, value: FieldValue): void {
    const known = this.find(name.key);
    if (known !== undefined) {
      known.name = name;
      known.value = value;
      return;
    }
    const field = { name, value };
    if (this.fields.push(field) > MOST_FIELDS_SEARCHED) {
      this.#index ??= new Map(this.fields.map((each) => [each.name.key, each]));
      this.#index.set(name.key, field);
    }
  }

  remove(key: string): void {
    const field = this.find(key);
    if (field === undefined) return;
    this.fields.splice(this.fields.indexOf(field), 1);
    this.#index?.delete(key);
  }
}
