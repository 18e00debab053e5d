// localStorage, in the SQLite file that --localstorage-file names. Several processes can share one.

import { Buffer } from '../../core/buffer/buffer';
import { now } from '../../core/loop/clock';
import { DatabaseSync } from '../sqlite/database';
import { type Items, QUOTA, type Storage, storageOf } from './storage';

const LOCK_WAIT_MS = 3000;
const LOCK_RETRY_MS = 10;
const SQLITE_BUSY = 5;
// The table has the name and layout of Node's, so a file that Node wrote keeps its items.
const SCHEMA = `PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS nodejs_webstorage (key BLOB NOT NULL PRIMARY KEY, value BLOB NOT NULL) STRICT;`;
// Node's files count their bytes in a table of their own. This count is gyre's, and is right in either kind of file.
const COUNTING = `BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS usage AS SELECT total(length(key) + length(value)) AS bytes FROM nodejs_webstorage;
  CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON nodejs_webstorage
    BEGIN UPDATE usage SET bytes = bytes + length(new.key) + length(new.value); END;
  CREATE TRIGGER IF NOT EXISTS changed AFTER UPDATE ON nodejs_webstorage
    BEGIN UPDATE usage SET bytes = bytes + length(new.value) - length(old.value); END;
  CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON nodejs_webstorage
    BEGIN UPDATE usage SET bytes = bytes - length(old.key) - length(old.value); END;
  COMMIT`;

const encode = (text: string) => Buffer.from(text, 'utf16le');
const decode = (bytes: Uint8Array) => Buffer.from(bytes).toString('utf16le');

/** SQLite's own timeout does not cover this step, so processes that meet at a new file take turns here. */
function useWriteAheadLog(database: { exec(sql: string): void }): void {
  for (const deadline = now() + LOCK_WAIT_MS; ; ) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY || now() >= deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_RETRY_MS);
    }
  }
}

function itemsInFile(path: string): Items {
  const database = Reflect.construct(DatabaseSync, [path, { timeout: LOCK_WAIT_MS, returnArrays: true }]);
  useWriteAheadLog(database);
  database.exec(SCHEMA + COUNTING);
  const count = database.prepare('SELECT count(*) FROM nodejs_webstorage');
  const list = database.prepare('SELECT key FROM nodejs_webstorage ORDER BY key');
  const pick = database.prepare('SELECT key FROM nodejs_webstorage ORDER BY key LIMIT 1 OFFSET ?');
  const read = database.prepare('SELECT value FROM nodejs_webstorage WHERE key = ?');
  const remove = database.prepare('DELETE FROM nodejs_webstorage WHERE key = ?');
  const write = database.prepare(`INSERT INTO nodejs_webstorage SELECT ?1, ?2 FROM usage
    WHERE bytes + length(?2) - coalesce((SELECT length(value) FROM nodejs_webstorage WHERE key = ?1), -length(?1)) <= ${QUOTA}
    ON CONFLICT DO UPDATE SET value = excluded.value`);
  return {
    get size() {
      return (count.get() as [number])[0];
    },
    keys: () => (list.all() as [Uint8Array][]).map(([key]) => decode(key)),
    keyAt(index) {
      const row = pick.get(index) as [Uint8Array] | undefined;
      return row && decode(row[0]);
    },
    get(key) {
      const row = read.get(encode(key)) as [Uint8Array] | undefined;
      return row && decode(row[0]);
    },
    set: (key, value) => write.run(encode(key), encode(value)).changes > 0,
    delete: (key) => void remove.run(encode(key)),
    clear: () => database.exec('DELETE FROM nodejs_webstorage'),
  };
}

export const openLocalStorage = (path: string): Storage => storageOf(itemsInFile(path));
