import { defineError } from '../../core/errors/define';
import * as native from '../../native/sqlite';
import { databasePath, invalidState, optional, optionReader, positiveInteger, required, wrongValue } from './arguments';
import { Connection } from './connection';
import { constants } from './constants';
import { defineAggregate, defineScalar } from './functions';
import { limitsObject, readLimits } from './limits';
import { Query, readSettings, type Settings } from './query';
import { Session } from './session';
import { StatementSync } from './statement';
import { SQLTagStore } from './tag-store';

const calledWithoutNew = defineError('ERR_CONSTRUCT_CALL_REQUIRED', TypeError, 'Cannot call constructor without `new`');

/** Nothing if `database` is no database. Throws if it is closed. */
export let connectionOf: (database: object) => Connection | undefined;

class Database {
  readonly #path: string | Uint8Array;
  readonly #options: native.Options;
  readonly #settings: Settings;
  readonly #initialLimits: [category: number, value: number][];
  readonly #allowsExtensions: boolean;
  #loadsExtensions = false;
  #limits: object | undefined;
  #current: Connection | undefined;

  static {
    connectionOf = (database) => (#current in database ? database.#connection : undefined);
  }

  constructor(path: unknown, options: unknown) {
    this.#path = databasePath(path);
    const option = optionReader(options);
    const opens = option('open', 'a boolean') ?? true;
    this.#options = {
      readOnly: option('readOnly', 'a boolean') ?? false,
      enableForeignKeyConstraints: option('enableForeignKeyConstraints', 'a boolean') ?? true,
      enableDoubleQuotedStringLiterals: option('enableDoubleQuotedStringLiterals', 'a boolean') ?? false,
      defensive: option('defensive', 'a boolean') ?? true,
      timeout: option('timeout', 'an integer') ?? 0,
    };
    this.#allowsExtensions = option('allowExtension', 'a boolean') ?? false;
    this.#settings = readSettings(option);
    this.#initialLimits = readLimits((options as { limits?: unknown } | undefined)?.limits);
    Object.assign(this, { [Symbol.for('sqlite-type')]: 'node:sqlite' });
    if (opens) this.#open();
  }

  get #connection(): Connection {
    if (!this.#current) throw invalidState('database is not open');
    return this.#current;
  }

  get isOpen(): boolean {
    return this.#current !== undefined;
  }

  get isTransaction(): boolean {
    return native.inTransaction(this.#connection.handle);
  }

  get limits(): object {
    this.#limits ??= limitsObject((category, value) => native.limit(this.#connection.handle, category, value));
    return this.#limits;
  }

  open(): void {
    this.#open();
  }

  #open(): void {
    if (this.#current) throw invalidState('database is already open');
    const connection = new Connection(this, this.#path, this.#options);
    for (const [category, value] of this.#initialLimits) native.limit(connection.handle, category, value);
    native.allowExtensions(connection.handle, connection.callbacks, this.#allowsExtensions);
    this.#loadsExtensions = this.#allowsExtensions;
    this.#current = connection;
  }

  close(): void {
    native.close(this.#connection.handle);
    this.#current = undefined;
  }

  [Symbol.dispose](): void {
    if (this.#current) this.close();
  }

  exec(sql: unknown): void {
    const { handle, callbacks } = this.#connection;
    native.execute(handle, callbacks, required(sql, 'sql', 'a string'));
  }

  prepare(sql: unknown, options?: unknown): StatementSync {
    const connection = this.#connection;
    const text = required(sql, 'sql', 'a string');
    if (options === undefined) return new StatementSync(new Query(connection, text, this.#settings, false));
    const option = optionReader(options);
    const settings = readSettings(option, this.#settings);
    return new StatementSync(new Query(connection, text, settings, option('persistent', 'a boolean') ?? false));
  }

  createTagStore(maxSize: unknown = 1000): SQLTagStore {
    void this.#connection;
    const prepare = (sql: string) => new Query(this.#connection, sql, this.#settings, true);
    return new SQLTagStore(this, positiveInteger(maxSize, 'maxSize'), prepare);
  }

  function(name: unknown, ...rest: unknown[]): void {
    const [options, callback] = rest.length < 2 ? [undefined, rest[0]] : [rest[0] ?? null, rest[1]];
    defineScalar(this.#connection, required(name, 'name', 'a string'), options, callback);
  }

  aggregate(name: unknown, options: unknown): void {
    defineAggregate(this.#connection, required(name, 'name', 'a string'), options);
  }

  setAuthorizer(callback: unknown): void {
    this.#connection.setAuthorizer(callback === null ? null : required(callback, 'callback', 'a function'));
  }

  location(dbName: unknown = 'main'): string | null {
    return native.location(this.#connection.handle, required(dbName, 'dbName', 'a string')) ?? null;
  }

  createSession(options?: unknown): Session {
    const connection = this.#connection;
    const option = optionReader(options);
    return new Session(connection, option('db', 'a string') ?? 'main', option('table', 'a string') || undefined);
  }

  applyChangeset(changeset: unknown, options?: unknown): boolean {
    const connection = this.#connection;
    const bytes = required(changeset, 'changeset', 'a Uint8Array');
    const option = optionReader(options);
    return connection.applyChangeset(
      bytes,
      option('filter', 'a function') ?? (() => true),
      option('onConflict', 'a function') ?? (() => constants.SQLITE_CHANGESET_ABORT),
    );
  }

  enableDefensive(active: unknown): void {
    const { handle, callbacks } = this.#connection;
    native.setDefensive(handle, callbacks, required(active, 'active', 'a boolean'));
  }

  enableLoadExtension(allow: unknown): void {
    const { handle, callbacks } = this.#connection;
    const on = required(allow, 'allow', 'a boolean');
    if (on && !this.#allowsExtensions)
      throw invalidState('Cannot enable extension loading because it was disabled at database creation.');
    native.allowExtensions(handle, callbacks, on);
    this.#loadsExtensions = on;
  }

  loadExtension(path: unknown, entryPoint?: unknown): void {
    const { handle, callbacks } = this.#connection;
    if (!this.#loadsExtensions) throw invalidState('extension loading is not allowed');
    const file = required(path, 'path', 'a string');
    native.loadExtension(handle, callbacks, file, optional(entryPoint, 'entryPoint', 'a string'));
  }

  serialize(dbName: unknown = 'main'): Uint8Array {
    const { handle, callbacks } = this.#connection;
    return new Uint8Array(native.serialize(handle, callbacks, required(dbName, 'dbName', 'a string')));
  }

  deserialize(buffer: unknown, options?: unknown): void {
    const { handle, callbacks } = this.#connection;
    const bytes = required(buffer, 'buffer', 'a Uint8Array');
    if (bytes.length === 0) throw wrongValue('The "buffer" argument must not be empty.');
    native.deserialize(handle, callbacks, optionReader(options)('dbName', 'a string') ?? 'main', bytes);
  }
}

/** A function, since a class that is called without `new` throws an error that has no code. */
export function DatabaseSync(...args: [path: unknown, options: unknown]): Database {
  if (!new.target) throw calledWithoutNew();
  return Reflect.construct(Database, args, new.target);
}
DatabaseSync.prototype = Object.assign(Database.prototype, { constructor: DatabaseSync });
