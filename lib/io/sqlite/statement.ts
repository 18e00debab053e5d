import { ERR_ILLEGAL_CONSTRUCTOR } from '../../core/errors/common';
import * as native from '../../native/sqlite-statement';
import { required, wrongValue } from './arguments';
import { COUNTERS } from './constants';
import { Query, type Settings } from './query';

export class StatementSync {
  readonly #query: Query;

  constructor(query: unknown = undefined) {
    if (!(query instanceof Query)) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#query = query;
  }

  get sourceSQL(): string {
    return native.source(this.#query.handle);
  }

  get expandedSQL(): string {
    return native.expandedSource(this.#query.handle);
  }

  run(...args: unknown[]) {
    return this.#query.run(this.#values(args));
  }

  get(...args: unknown[]): unknown {
    return this.#query.get(this.#values(args));
  }

  all(...args: unknown[]): unknown[] {
    return this.#query.all(this.#values(args));
  }

  iterate(...args: unknown[]): Iterator<unknown> {
    return this.#query.iterate(this.#values(args));
  }

  columns(): object[] {
    const unknown = { column: null, database: null, name: null, table: null, type: null };
    return native.columns(this.#query.handle).map((column) => ({ __proto__: null, ...unknown, ...column }));
  }

  stat(counter: unknown): number {
    native.checkOpen(this.#query.handle);
    const which = COUNTERS.get(required(counter, 'counter', 'a string'));
    if (!which) throw wrongValue('The "counter" argument is not a valid statistic name.');
    return native.counter(this.#query.handle, which);
  }

  resetStats(): void {
    native.resetCounters(this.#query.handle);
  }

  setAllowBareNamedParameters(enabled: unknown): void {
    this.#set('allowBareNamedParameters', enabled);
  }

  setAllowUnknownNamedParameters(enabled: unknown): void {
    this.#set('allowUnknownNamedParameters', enabled, 'enabled');
  }

  setReadBigInts(enabled: unknown): void {
    this.#set('readBigInts', enabled);
  }

  setReturnArrays(enabled: unknown): void {
    this.#set('returnArrays', enabled);
  }

  close(): void {
    native.close(this.#query.handle);
  }

  [Symbol.dispose](): void {
    if (native.isOpen(this.#query.handle)) native.close(this.#query.handle);
  }

  #values(args: unknown[]): unknown[] {
    return args.length === 0 ? args : this.#query.parameters.arrange(args, this.#query.settings);
  }

  #set(setting: keyof Settings, value: unknown, name: string = setting): void {
    const query = this.#query;
    native.checkOpen(query.handle);
    // The database's own settings are shared until they are changed.
    query.settings = { ...query.settings, [setting]: required(value, name, 'a boolean') };
  }
}
