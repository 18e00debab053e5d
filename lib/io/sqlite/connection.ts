// An open database, with the callbacks that a script has given it. Native code holds none of those, and is passed
// `callbacks` with each call, so a database that its own functions refer to can still be collected.

import { channel } from '../../core/diagnostics/channel';
import { lazy } from '../../core/library/lazy';
import { closedAtNaturalEnd } from '../../core/process/handles';
import * as native from '../../native/sqlite';
import { isInt32 } from './arguments';
import { constants } from './constants';

type Callback = (...args: never[]) => unknown;

const queries = channel('sqlite.db.query');
const tracker = lazy(() => {
  const id = native.trackDatabases();
  closedAtNaturalEnd.add(id);
  return id;
});
const FIRST_FUNCTION = native.Hook.Resolve + 1;

export class Connection {
  readonly handle: native.Connection;
  /** By their native.Hook, and then by the ids of SQL functions. */
  readonly #table: Callback[] = new Array(FIRST_FUNCTION);
  readonly #dispatch: native.Callbacks = (id, ...args) => Reflect.apply(this.#table[id], undefined, args);
  /** By name and count of arguments, so that a function which is defined again lets go of the old one. */
  readonly #functionIds = new Map<string, number>();
  #isTracing = false;

  constructor(database: object, path: string | Uint8Array, options: native.Options) {
    this.handle = native.open(tracker(), path, options);
    this.#table[native.Hook.Trace] = (sql: string, duration: number) =>
      queries.publish({ __proto__: null, sql, database, duration });
  }

  get callbacks(): native.Callbacks {
    if (queries.hasSubscribers !== this.#isTracing) {
      this.#isTracing = !this.#isTracing;
      native.setTracing(this.handle, this.#isTracing);
    }
    return this.#dispatch;
  }

  defineFunction(name: string, options: native.FunctionOptions, callback: Callback): void {
    const key = `${options.argumentCount} ${name}`;
    const id = this.#functionIds.get(key) ?? this.#table.length;
    native.defineFunction(this.handle, this.callbacks, name, id, options);
    this.#functionIds.set(key, id);
    this.#table[id] = callback;
  }

  setAuthorizer(authorize: ((...args: unknown[]) => unknown) | null): void {
    native.setAuthorizing(this.handle, this.callbacks, authorize !== null);
    this.#table[native.Hook.Authorize] = (...args) => {
      const answer = authorize?.(...args);
      if (!isInt32(answer)) throw new TypeError('Authorizer callback must return an integer authorization code');
      if (answer < constants.SQLITE_OK || answer > constants.SQLITE_IGNORE)
        throw new RangeError('Authorizer callback returned a invalid authorization code');
      return answer;
    };
  }

  applyChangeset(
    changeset: Uint8Array,
    filter: (table: string) => unknown,
    onConflict: (type: number) => unknown,
  ): boolean {
    const dispatch = this.callbacks;
    const callbacks: native.Callbacks = (id, ...args) => {
      if (id === native.Hook.Filter) return filter(args[0]) ? 1 : 0;
      if (id !== native.Hook.Resolve) return dispatch(id, ...args);
      const answer = onConflict(args[0]);
      return isInt32(answer) ? answer : -1; // SQLite calls that a misuse, and rolls back.
    };
    return native.applyChangeset(this.handle, callbacks, changeset);
  }
}
