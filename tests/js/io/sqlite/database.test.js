const assert = require('node:assert/strict');
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const fs = require('node:fs');
const { backup, constants, DatabaseSync } = require('node:sqlite');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { runScript } = require('../../support/script');

const row = (fields) => Object.assign(Object.create(null), fields);
const COUNTING = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)';

function open(sql = '') {
  const database = new DatabaseSync(':memory:');
  database.exec(sql);
  return database;
}

test('each kind of value comes back as it went in', () => {
  const echo = open().prepare('SELECT ? AS value');
  const values = [null, 1.5, -(2 ** 53) + 1, '', 'a\0b', 'é', '😀'.repeat(5000), new Uint8Array(0), new Uint8Array(99)];
  for (const value of values) assert.deepEqual(echo.get(value).value, value);
  assert.equal(echo.get(true).value, 1);
  assert.throws(() => echo.get(2n ** 60n), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => echo.get(2n ** 63n), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => echo.get(Symbol()), { code: 'ERR_INVALID_ARG_TYPE' });
  echo.setReadBigInts(true);
  assert.equal(echo.get(2n ** 60n).value, 2n ** 60n);
});

test('rows are alike before and after their shape is compiled, whatever the columns are called', () => {
  const names = ['__proto__', '0', '"]; throw 1; //', 'constructor', '\u2028'];
  const columns = names.map((name, n) => `i + ${n}.5 AS "${name.replaceAll('"', '""')}"`);
  const rows = open().prepare(`${COUNTING} SELECT ${columns}, 1 AS twice, i AS twice FROM n`).all(1000);
  assert.equal(rows.length, 1000);
  for (const [index, found] of rows.entries()) {
    const expected = row({ twice: index + 1 });
    for (const [n, name] of names.entries()) expected[name] = index + n + 1.5;
    assert.deepEqual(found, expected);
  }
});

test('a statement follows a change of its columns', () => {
  const database = open('CREATE TABLE t(a); INSERT INTO t VALUES (1)');
  const select = database.prepare('SELECT * FROM t');
  for (const [name, expected] of Object.entries({ b: { a: 1, b: null }, c: { a: 1, b: null, c: null } })) {
    select.get();
    select.resetStats();
    database.exec(`ALTER TABLE t ADD ${name}`);
    assert.deepEqual(select.all(), [row(expected)]);
  }
});

test('parameters that a call leaves out are NULL', () => {
  const select = open().prepare('SELECT $a, ?, :b', { returnArrays: true });
  assert.deepEqual(select.get({ a: 1, ':b': 3 }, 2), [1, 2, 3]);
  assert.deepEqual(select.get(2), [null, 2, null]);
  assert.deepEqual(select.get(), [null, null, null]);
  assert.throws(() => select.get(1, 2), { errcode: 25 });
});

test("text functions are SQLite's own, so that indexes agree with other programs'", () => {
  const database = open('CREATE TABLE t(name TEXT COLLATE NOCASE PRIMARY KEY)');
  const select = database.prepare("SELECT lower('ÉA'), upper('éa'), 'é' LIKE 'É', 'a' LIKE 'A', lower(NULL)");
  select.setReturnArrays(true);
  assert.deepEqual(select.get(), ['Éa', 'éA', 0, 1, null]);
  assert.match(database.prepare("EXPLAIN QUERY PLAN SELECT * FROM t WHERE name LIKE 'ab%'").get().detail, /^SEARCH/);
});

test('a commit that fails after a returned row is reported', () => {
  const database = open(`CREATE TABLE parent(id PRIMARY KEY);
    CREATE TABLE child(id REFERENCES parent DEFERRABLE INITIALLY DEFERRED)`);
  const insert = database.prepare('INSERT INTO child VALUES (1) RETURNING id');
  for (const method of ['get', 'run', 'all']) assert.throws(() => insert[method](), /FOREIGN KEY/);
});

test('no callback can pull the database, a statement or a session from under SQLite', () => {
  const places = {
    function: (database, act) => database.function('f', (_) => act()),
    aggregate: (database, act) => database.aggregate('f', { start: 0, step: (_sum, _) => act(), result: act }),
    authorizer(database, act) {
      database.function('f', (_) => 0);
      database.setAuthorizer(act);
    },
  };
  const acts = [
    ({ database }) => database.close(),
    ({ database, copy }) => database.deserialize(copy),
    ({ statement }) => statement.close(),
    ({ statement }) => statement.get(),
    ({ statement }) => statement.iterate(),
    ({ session }) => session.close(),
  ];
  for (const install of Object.values(places)) {
    for (const act of acts) {
      const database = open('CREATE TABLE t(a PRIMARY KEY); INSERT INTO t VALUES (1), (2)');
      const parts = { database, copy: database.serialize(), session: database.createSession() };
      install(database, () => (parts.statement ? act(parts) : 0));
      const statement = database.prepare('SELECT f(a) FROM t');
      database.exec('CREATE TABLE other(a)'); // So that it is compiled, and authorized, again.
      parts.statement = statement;
      assert.throws(() => statement.all(), { code: 'ERR_INVALID_STATE' });
      parts.statement = undefined;
      assert.ok(statement.all().length > 0);
      database.close();
    }
  }
});

test('a function can run other statements, and endless recursion is a RangeError', () => {
  const database = open();
  database.function('down', (n) => (n === 0 ? 0 : database.prepare('SELECT down(?) + 1 AS n').get(n - 1).n));
  assert.equal(database.prepare('SELECT down(20) AS n').get().n, 20);
  assert.throws(() => database.prepare('SELECT down(-1)').get(), RangeError);
  database.close();
});

test('an iterator ends with its statement or its database, and after an error', () => {
  const database = open();
  database.function('fussy', (i) => (i === 2 ? assert.fail('two') : i));
  const statement = database.prepare(`${COUNTING} SELECT fussy(i) FROM n`);
  const failing = statement.iterate(3);
  assert.throws(() => [...failing], /two/);
  assert.equal(failing.next().done, true);
  const replaced = statement.iterate(1);
  const current = statement.iterate(1);
  assert.throws(() => replaced.next(), /invalidated/);
  replaced.return();
  assert.equal(current.next().done, false);
  database.close();
  assert.throws(() => current.next(), /finalized/);
});

test('windows keep their states apart', () => {
  const database = open();
  database.aggregate('plus', { start: 0, step: (sum, n) => sum + n, inverse: (sum, n) => sum - n });
  const sql = `${COUNTING} SELECT plus(i) OVER (ROWS 1 PRECEDING), plus(i) OVER () FROM n`;
  assert.deepEqual(database.prepare(sql, { returnArrays: true }).all(3).flat(), [1, 6, 3, 6, 5, 6]);
});

test('a changeset survives its buffer being detached by a callback', () => {
  const [from, to] = [1, 2].map(() => open('CREATE TABLE t(a PRIMARY KEY)'));
  const session = from.createSession();
  from.exec("INSERT INTO t VALUES ('x')");
  const changeset = session.changeset();
  assert.equal(to.applyChangeset(changeset, { filter: () => changeset.buffer.transfer(0) }), true);
  assert.deepEqual(to.prepare('SELECT a FROM t').all(), [row({ a: 'x' })]);
  assert.equal(to.applyChangeset(session.changeset(), { onConflict: () => constants.SQLITE_CHANGESET_ABORT }), false);
});

test('a backup includes what is written meanwhile, and fails if the source is closed', async (t) => {
  const at = makeFolder(t);
  const database = open('CREATE TABLE t(a); INSERT INTO t VALUES (zeroblob(50000))');
  let steps = 0;
  await backup(database, at('copy'), { rate: 2, progress: () => steps++ || database.exec('INSERT INTO t VALUES (1)') });
  using copy = new DatabaseSync(at('copy'));
  assert.equal(copy.prepare('SELECT count(*) AS n FROM t').get().n, 2);
  assert.throws(() => backup({}, at('other')), { code: 'ERR_INVALID_ARG_TYPE' });
  await assert.rejects(backup(database, at('other'), { rate: 1, progress: () => database.close() }), /closed/);
});

test('finished statements are published while someone listens', () => {
  const database = open();
  const seen = [];
  const listener = (message) => seen.push([message.sql, message.database === database]);
  subscribe('sqlite.db.query', listener);
  database.prepare('SELECT ?').get('x');
  unsubscribe('sqlite.db.query', listener);
  database.exec('SELECT 2');
  assert.deepEqual(seen, [["SELECT 'x'", true]]);
});

test('what is dropped is collected at any moment, and what is left open is closed at the end', (t) => {
  const at = makeFolder(t);
  const script = async () => {
    const { DatabaseSync } = require('node:sqlite');
    globalThis.kept = new DatabaseSync('left.db');
    kept.exec('PRAGMA journal_mode = WAL; CREATE TABLE t(a PRIMARY KEY); INSERT INTO t VALUES (1), (2)');
    const weak = (() => {
      const database = new DatabaseSync(':memory:');
      database.function('self', () => database.location());
      return new WeakRef(database);
    })();
    kept.aggregate('last', { start: 0, step: (_, a) => a, inverse: (sum, _) => sum });
    kept.prepare('SELECT last(a) OVER (ORDER BY a) FROM t').iterate().next();
    kept.createSession();
    kept.function('collect', () => gc());
    kept.exec('INSERT INTO t VALUES (coalesce(collect(), 3))');
    await require('node:timers/promises').setImmediate();
    gc();
    console.log(weak.deref());
  };
  const { stdout, stderr } = runScript(script, { flags: ['--expose-gc'], cwd: at() });
  assert.equal(stdout + stderr, 'undefined\n');
  assert.deepEqual(fs.readdirSync(at()), ['left.db']);
});

test('an id that a number cannot hold is reported exactly', () => {
  const database = new DatabaseSync(':memory:');
  database.exec('CREATE TABLE items (id INTEGER PRIMARY KEY)');
  const insert = database.prepare('INSERT INTO items VALUES (?)');
  for (const id of [Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, 2n ** 53n, -(2n ** 53n), 2n ** 62n + 1n])
    assert.deepEqual(insert.run(id), { changes: 1, lastInsertRowid: id });
});
