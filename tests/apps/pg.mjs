// PostgreSQL through pg: SCRAM login, types, transactions on a pool, NOTIFY, a lost connection.
// needs: postgres
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import pg from 'pg';

for (const name of ['PGHOST', 'PGPORT', 'PGUSER', 'PGPASSWORD', 'PGDATABASE'])
  assert.ok(process.env[name], `${name} is not set`);

const client = new pg.Client();
let scram = false;
client.connection.once('authenticationSASLFinal', () => {
  scram = true;
});
await client.connect();
assert.ok(scram, 'the login used SCRAM-SHA-256');
await assert.rejects(new pg.Client({ password: 'not the password' }).connect(), { code: '28P01' });

const row = {
  text: 'zażółć 🐘',
  blob: randomBytes(300_000),
  doc: { a: [1, null] },
  at: new Date('2024-02-29T12:34:56.789Z'),
  list: [1, 2],
};
const echo = 'SELECT $1::text AS text, $2::bytea AS blob, $3::jsonb AS doc, $4::timestamptz AS at, $5::int[] AS list';
assert.deepEqual((await client.query(echo, Object.values(row))).rows, [row]);
const many = await client.query('SELECT n, md5(n::text) FROM generate_series(1, 50000) n');
assert.deepEqual([many.rows.length, many.rows.at(-1).n], [50_000, 50_000]);

const table = `accounts_${randomBytes(4).toString('hex')}`;
await client.query(`CREATE TABLE ${table} (id int PRIMARY KEY, balance int CHECK (balance >= 0))`);
await client.query(`INSERT INTO ${table} VALUES (1, 100), (2, 0)`);

// Thirty transfers compete for four connections; the money covers only twenty.
const pool = new pg.Pool({ max: 4 });
async function transfer(amount) {
  const db = await pool.connect();
  const add = (id, n) =>
    db.query({ name: 'add', text: `UPDATE ${table} SET balance = balance + $2 WHERE id = $1`, values: [id, n] });
  try {
    await db.query('BEGIN');
    await add(2, amount);
    await add(1, -amount);
    await db.query('COMMIT');
    return 'committed';
  } catch (err) {
    await db.query('ROLLBACK');
    return err.code;
  } finally {
    db.release();
  }
}
const outcomes = await Promise.all(Array.from({ length: 30 }, () => transfer(5)));
assert.deepEqual(outcomes.sort(), [...Array(10).fill('23514'), ...Array(20).fill('committed')]);
assert.deepEqual((await pool.query(`SELECT balance FROM ${table} ORDER BY id`)).rows, [
  { balance: 0 },
  { balance: 100 },
]);
assert.equal(pool.totalCount, 4);

await client.query('LISTEN jobs');
const [[note]] = await Promise.all([once(client, 'notification'), pool.query("NOTIFY jobs, 'wake up'")]);
assert.equal(note.payload, 'wake up');

// The server drops one of the pool's idle connections; the pool reports it and carries on.
const { pid } = (await pool.query('SELECT pg_backend_pid() AS pid')).rows[0];
const [[lost]] = await Promise.all([once(pool, 'error'), client.query('SELECT pg_terminate_backend($1)', [pid])]);
assert.equal(lost.code, '57P01');
await pool.query(`DROP TABLE ${table}`);
await Promise.all([pool.end(), client.end()]);

// This pool is never ended: its idle socket is unreferenced and lets the process exit.
const lazy = new pg.Pool({ allowExitOnIdle: true, idleTimeoutMillis: 120_000 });
assert.equal((await lazy.query('SELECT 1 AS one')).rows[0].one, 1);
console.log('ok pg');
