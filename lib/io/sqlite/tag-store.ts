import { isOpen } from '../../native/sqlite-statement';
import { wrongType, wrongValue } from './arguments';
import type { Query } from './query';

/** Runs tagged templates, and keeps the statements that were used last. */
export class SQLTagStore {
  readonly #database: object;
  readonly #capacity: number;
  readonly #prepare: (sql: string) => Query;
  /** The least recently used is first. */
  readonly #queries = new Map<string, Query>();
  #newest: Query | undefined;

  constructor(database: object, capacity: number, prepare: (sql: string) => Query) {
    this.#database = database;
    this.#capacity = capacity;
    this.#prepare = prepare;
  }

  get capacity(): number {
    return this.#capacity;
  }

  get db(): object {
    return this.#database;
  }

  get size(): number {
    return this.#queries.size;
  }

  get(parts: unknown, ...values: unknown[]): unknown {
    return this.#find(parts, values).get(values);
  }

  all(parts: unknown, ...values: unknown[]): unknown[] {
    return this.#find(parts, values).all(values);
  }

  iterate(parts: unknown, ...values: unknown[]): Iterator<unknown> {
    return this.#find(parts, values).iterate(values);
  }

  run(parts: unknown, ...values: unknown[]) {
    return this.#find(parts, values).run(values);
  }

  clear(): void {
    this.#queries.clear();
    this.#newest = undefined;
  }

  #find(parts: unknown, values: unknown[]): Query {
    const sql = textOf(parts);
    const kept = this.#queries.get(sql);
    const query = kept && isOpen(kept.handle) ? kept : this.#prepare(sql);
    if (query.parameters.count !== values.length)
      throw wrongValue('SQLite parameters must be bound using template literal placeholders.');
    if (query === this.#newest) return query;
    this.#newest = query;
    this.#queries.delete(sql);
    this.#queries.set(sql, query);
    if (this.#queries.size > this.#capacity) this.#queries.delete(this.#queries.keys().next().value as string);
    return query;
  }
}

/** A template passes the same frozen array each time that it runs. */
const texts = new WeakMap<object, string>();

function textOf(parts: unknown): string {
  if (!Array.isArray(parts)) throw wrongType('First argument must be an array of strings (template literal).');
  const known = texts.get(parts);
  if (known !== undefined) return known;
  if (!parts.every((part) => typeof part === 'string')) throw wrongType('Template literal parts must be strings.');
  const text = parts.join('?');
  if (Object.isFrozen(parts)) texts.set(parts, text);
  return text;
}
