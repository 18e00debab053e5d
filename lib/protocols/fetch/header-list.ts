// The fields of a request or response. Repeats of a name are joined, but for those of Set-Cookie.

import { findPacked, unpackRaw } from '../http/incoming-fields';
import type { Pair } from './idl';

/** The name as it was first given, and the value. Copies of a list share these. */
type Field = Pair<string>;

/** Every `key` is a name in lower case. */
export class HeaderList {
  isImmutable = false;
  #fields: Map<string, Field> | undefined = undefined;
  #cookies: string[] | undefined = undefined;
  #sorted: Field[] | undefined = undefined;
  /** What the HTTP/1 reader gave, until a script wants more than single values. */
  #packed: string;

  constructor(packed = '') {
    this.#packed = packed;
  }

  get fields(): Map<string, Field> {
    if (this.#fields !== undefined) return this.#fields;
    this.#fields = new Map();
    if (this.#packed !== '') {
      const raw = unpackRaw(this.#packed);
      this.#packed = '';
      for (let i = 0; i < raw.length; i += 2) this.appendReceived(raw[i], raw[i + 1]);
    }
    return this.#fields;
  }

  get isEmpty(): boolean {
    return this.#packed === '' && !this.#fields?.size;
  }

  get(key: string): string | undefined {
    if (this.#packed !== '') return findPacked(this.#packed, key, separatorOf(key));
    return this.#fields?.get(key)?.[1];
  }

  append(key: string, name: string, value: string): void {
    const { fields } = this;
    const known = fields.get(key);
    fields.set(key, known === undefined ? [name, value] : [known[0], known[1] + separatorOf(key) + value]);
    this.#sorted = undefined;
    if (key !== 'set-cookie') return;
    this.#cookies ??= [];
    this.#cookies.push(value);
  }

  appendReceived(name: string, value: string): void {
    const key = name.toLowerCase();
    this.append(key, key, value);
  }

  set(key: string, name: string, value: string): void {
    this.fields.set(key, [name, value]);
    this.#sorted = undefined;
    if (key === 'set-cookie') this.#cookies = [value];
  }

  delete(key: string): void {
    this.fields.delete(key);
    this.#sorted = undefined;
    if (key === 'set-cookie') this.#cookies = undefined;
  }

  cookies(): string[] {
    return this.fields.has('set-cookie') ? [...(this.#cookies as string[])] : [];
  }

  /** What iteration gives. */
  sorted(): Field[] {
    if (this.#sorted !== undefined) return this.#sorted;
    const { fields } = this;
    const sorted: Field[] = [];
    for (const key of sortedKeys(fields)) {
      if (key !== 'set-cookie') sorted.push([key, (fields.get(key) as Field)[1]]);
      else for (const cookie of this.#cookies as string[]) sorted.push([key, cookie]);
    }
    this.#sorted = sorted;
    return sorted;
  }

  /** The copy can be changed. */
  copy(): HeaderList {
    const copy = new HeaderList(this.#packed);
    if (this.#fields === undefined) return copy;
    const { fields } = copy;
    for (const [key, field] of this.#fields) fields.set(key, field);
    copy.#cookies = this.#cookies?.slice();
    return copy;
  }
}

function separatorOf(key: string): string {
  return key === 'cookie' ? '; ' : ', ';
}

// Up to this many, insertion is several times as fast as the engine's sort().
const FEW = 16;

function sortedKeys(fields: Map<string, Field>): string[] {
  if (fields.size > FEW) return [...fields.keys()].sort();
  const keys: string[] = [];
  for (const key of fields.keys()) {
    let at = keys.length;
    for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
    keys[at] = key;
  }
  return keys;
}
