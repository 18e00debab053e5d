import { ERR_ILLEGAL_CONSTRUCTOR } from '../../core/errors/common';
import * as native from '../../native/sqlite';
import { Connection } from './connection';

export class Session {
  readonly #connection: Connection;
  readonly #handle: native.Session;

  constructor(...[connection, schema, table]: [Connection, string, string | undefined]) {
    if (!(connection instanceof Connection)) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#connection = connection;
    this.#handle = native.createSession(connection.handle, schema, table);
  }

  changeset(): Uint8Array {
    return new Uint8Array(native.sessionChanges(this.#handle, this.#connection.callbacks, false));
  }

  patchset(): Uint8Array {
    return new Uint8Array(native.sessionChanges(this.#handle, this.#connection.callbacks, true));
  }

  close(): void {
    native.closeSession(this.#handle);
  }

  [Symbol.dispose](): void {
    if (native.isSessionOpen(this.#handle)) native.closeSession(this.#handle);
  }
}
