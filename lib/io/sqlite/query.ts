// Runs a prepared statement, for StatementSync and for the tag store.

import * as native from '../../native/sqlite-statement';
import { invalidState, type OptionReader } from './arguments';
import type { Connection } from './connection';
import { type NamingRules, Parameters } from './parameters';
import { RowShape } from './rows';

export interface Settings extends NamingRules {
  readBigInts: boolean;
  returnArrays: boolean;
}

export function readSettings(option: OptionReader, defaults?: Settings): Settings {
  const read = (key: keyof Settings, byDefault: boolean) => option(key, 'a boolean') ?? defaults?.[key] ?? byDefault;
  return {
    readBigInts: read('readBigInts', false),
    returnArrays: read('returnArrays', false),
    allowBareNamedParameters: read('allowBareNamedParameters', true),
    allowUnknownNamedParameters: read('allowUnknownNamedParameters', false),
  };
}

/** The last two of the values that native code returns are the statement's version, and whether rows may follow. */
const TRAILER = 2;
const hasMore = (values: unknown[]) => values[values.length - 1] === true;

export class Query {
  readonly handle: native.Statement;
  settings: Settings;
  /** Counts the starts, each of which ends the iterator before it. */
  runs = 0;
  readonly #connection: Connection;
  #parameters: Parameters | undefined;
  #shape: RowShape | undefined;
  #version: unknown;

  constructor(connection: Connection, sql: string, settings: Settings, persistent: boolean) {
    this.handle = native.prepare(connection.handle, connection.callbacks, sql, persistent);
    this.settings = settings;
    this.#connection = connection;
  }

  get parameters(): Parameters {
    this.#parameters ??= new Parameters(native.parameterNames(this.handle));
    return this.#parameters;
  }

  run(values: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint } {
    let changed: ReturnType<typeof native.run>;
    try {
      changed = native.run(this.handle, this.#connection.callbacks, this.settings.readBigInts, ...values);
    } finally {
      this.runs++;
    }
    return { changes: changed[0], lastInsertRowid: changed[1] };
  }

  get(values: unknown[]): unknown {
    return this.#onlyRow(this.#start(native.Extent.First, values));
  }

  all(values: unknown[]): unknown[] {
    const rows: unknown[] = [];
    for (let batch = this.#start(native.Extent.Batch, values); ; batch = this.#resume(native.Extent.Batch)) {
      const end = batch.length - TRAILER;
      if (end === 0) return rows;
      const shape = this.#shapeOf(batch);
      for (let start = 0; start < end; start += shape.width)
        rows.push(this.settings.returnArrays ? batch.slice(start, start + shape.width) : shape.row(batch, start));
      if (!hasMore(batch)) return rows;
    }
  }

  iterate(values: unknown[]): StatementSyncIterator {
    this.#start(native.Extent.Nothing, values);
    return new StatementSyncIterator(this);
  }

  /** Nothing at the end. */
  next(): unknown {
    return this.#onlyRow(this.#resume(native.Extent.Next));
  }

  reset(): void {
    native.reset(this.handle, this.#connection.callbacks);
  }

  #start(extent: native.Extent, values: unknown[]): unknown[] {
    try {
      return native.query(this.handle, this.#connection.callbacks, this.settings.readBigInts, extent, ...values);
    } finally {
      this.runs++;
    }
  }

  #resume(extent: native.Extent): unknown[] {
    return native.resume(this.handle, this.#connection.callbacks, this.settings.readBigInts, extent);
  }

  #onlyRow(values: unknown[]): unknown {
    if (values.length === TRAILER) return undefined;
    return this.settings.returnArrays ? values.slice(0, -TRAILER) : this.#shapeOf(values).row(values, 0);
  }

  #shapeOf(values: unknown[]): RowShape {
    const version = values[values.length - TRAILER];
    if (!this.#shape || version !== this.#version) {
      this.#shape = RowShape.of(native.columnNames(this.handle));
      this.#version = version;
    }
    return this.#shape;
  }
}

const RESULT = RowShape.of(['done', 'value']);
const result = (done: boolean, value: unknown) =>
  RESULT.row([done, value], 0) as unknown as IteratorResult<unknown, undefined>;

export class StatementSyncIterator extends Iterator<unknown> {
  readonly #query: Query;
  readonly #run: number;
  #isDone = false;

  constructor(query: Query) {
    super();
    this.#query = query;
    this.#run = query.runs;
  }

  next(): IteratorResult<unknown, undefined> {
    const query = this.#query;
    if (this.#isDone || query.runs !== this.#run) native.checkOpen(query.handle);
    if (this.#isDone) return result(true, null);
    if (query.runs !== this.#run) throw invalidState('iterator was invalidated');
    // After an error, another step would start the statement again.
    this.#isDone = true;
    const row = query.next();
    this.#isDone = row === undefined;
    return result(this.#isDone, row ?? null);
  }

  override return(): IteratorResult<unknown, undefined> {
    native.checkOpen(this.#query.handle);
    if (!this.#isDone && this.#query.runs === this.#run) this.#query.reset();
    this.#isDone = true;
    return result(true, null);
  }
}
