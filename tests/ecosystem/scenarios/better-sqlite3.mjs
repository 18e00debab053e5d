// better-sqlite3: transactions, a user function, an iterator and a backup.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import Database from 'better-sqlite3';

const db = new Database(':memory:');
db.exec('CREATE TABLE t (n INTEGER PRIMARY KEY, s TEXT, b BLOB)');
const add = db.prepare('INSERT INTO t VALUES (?, ?, ?)');
db.transaction(() => {
  for (let n = 0; n < 5000; n++) add.run(n, `ż${n}`, Buffer.from([n]));
})();
db.function('twice', (n) => n * 2);
assert.deepEqual(
  { ...db.prepare('SELECT twice(n) AS n, s, b FROM t WHERE n = 7').get() },
  { n: 14, s: 'ż7', b: Buffer.from([7]) },
);
assert.equal([...db.prepare('SELECT * FROM t').iterate()].length, 5000);
assert.throws(() => add.run(1, '', null), { code: 'SQLITE_CONSTRAINT_PRIMARYKEY' });
const file = `${fs.mkdtempSync(`${os.tmpdir()}/sq-`)}/copy.db`;
await db.backup(file);
assert.equal(new Database(file).prepare('SELECT count(*) FROM t').pluck().safeIntegers().get(), 5000n);
console.log('ok better-sqlite3');
