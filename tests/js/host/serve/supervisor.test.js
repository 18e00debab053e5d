// The supervisor's own decisions: ports, generations, signals and exit statuses.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { test } = require('node:test');
const { seededRandom } = require('../../support/random.js');
const { runScript } = require('../../support/script.js');
const { App, isRunning, until } = require('../../support/serving.js');
const { Line, ask, distinct, supervise } = require('../../support/supervised.js');

test('servers that each ask for port 0 are matched in order, and an exclusive one is not shared', async (t) => {
  const app = supervise(t, ['--loops=2'], 'serve("a"); serve("b"); serve("own", { exclusive: true })');
  const [a, b, own] = await Promise.all(['a', 'b', 'own'].map(async (name) => distinct(await app.said(name, 2))));
  assert.deepEqual([a.length, b.length, own.length], [1, 1, 2]);
  assert.deepEqual(await Promise.all([...a, ...b, ...own].map(ask)), ['a', 'b', 'own', 'own']);
});

test('a port stays open until the last loop has closed it', async (t) => {
  const source = `serve("kept"); const server = serve("a"); process.on("SIGUSR2", () => server.close(() => say("closed")))`;
  const app = supervise(t, ['--loops=2'], source);
  const [first, second] = await app.said('a', 2);
  process.kill(first.pid, 'SIGUSR2');
  await app.said('closed');
  for (let count = 0; count < 8; count++) assert.equal(await ask(first.value), 'a');
  process.kill(second.pid, 'SIGUSR2');
  await until(async () => (await ask(first.value)) === 'ECONNREFUSED');
  assert.equal(await ask((await app.said('kept'))[0].value), 'kept');
});

test('the 65th shared port is refused with EMFILE', async (t) => {
  const app = supervise(
    t,
    ['--loops=1'],
    'for (let i = 0; i < 65; i++) serve("a").on("error", (e) => say("error", e.code))',
  );
  assert.deepEqual(distinct(await app.said('error')), ['EMFILE']);
  assert.equal(distinct(await app.said('a', 64)).length, 64);
});

test('a reload keeps the ports that the new code asks for, and opens those that it adds', async (t) => {
  const app = supervise(t, ['--loops=1', '--drain=1'], 'serve("one")');
  const [{ value: port, pid }] = await app.said('one');
  await ask(port);
  app.reload('serve("two"); serve("added")');
  await app.logged(/reloaded/);
  await until(() => !isRunning(pid));
  assert.deepEqual(distinct(await app.said('two')), [port]);
  assert.deepEqual([await ask(port), await ask((await app.said('added'))[0].value)], ['two', 'added']);
});

test('new code that dies just after it has listened fails the reload, and its own ports close', async (t) => {
  const app = supervise(t, ['--loops=1'], 'serve("one")');
  const [{ value: port }] = await app.said('one');
  await ask(port);
  app.reload('serve("two"); serve("added").on("listening", () => process.exit(3))');
  await app.logged(/reload failed.*exited with status 3/);
  assert.equal(await ask(port), 'one');
  const [{ value: added }] = await app.said('added');
  await until(async () => (await ask(added)) === 'ECONNREFUSED');
});

test('a SIGHUP during a reload is served after it', async (t) => {
  const app = supervise(t, ['--loops=1'], 'serve("one")');
  const [{ value: port }] = await app.said('one');
  await ask(port);
  app.reload('serve("two")');
  await app.said('two');
  app.reload('serve("three")');
  await app.logged(/reloaded[\s\S]*reloaded/);
  await until(async () => (await ask(port)) === 'three');
});

test('SIGUSR2 reaches every loop', async (t) => {
  const app = supervise(t, ['--loops=3'], 'process.on("SIGUSR2", () => say("signalled")); serve("a")');
  const pids = distinct(await app.said('a', 3), 'pid').sort();
  app.child.kill('SIGUSR2');
  assert.deepEqual(distinct(await app.said('signalled', 3), 'pid').sort(), pids);
});

test("SIGUSR2 waits until a reload's new loop has started", async (t) => {
  const listening = (name) => `process.on("SIGUSR2", () => say("signalled", "${name}")); serve("${name}")`;
  const app = supervise(t, ['--loops=1'], listening('old'));
  await app.said('old');
  app.reload(`say("loading"); when("go", () => { ${listening('new')} })`);
  await app.said('loading');
  app.child.kill('SIGUSR2');
  await app.said('signalled');
  app.touch('go');
  assert.deepEqual(distinct(await app.said('signalled', 2)), ['old', 'new']);
  await app.logged(/reloaded/);
});

test('a server that a loop opens on port 0, once it has served, is its own', async (t) => {
  const source = `serve("a").on("connection", () => { serve("own"); })`;
  const app = supervise(t, ['--loops=2'], source);
  const [{ value: port }] = await app.said('a', 2);
  await until(
    async () => (await Promise.all([ask(port), ask(port)])) && distinct(app.events('own'), 'pid').length === 2,
  );
  const ports = app.events('own').map(({ value }) => value);
  assert.deepEqual(ports, [...new Set(ports)]);
});

test('a handler that ends its loop by sending SIGTERM again is no fault in a reload', async (t) => {
  const source = 'process.once("SIGTERM", () => process.kill(process.pid)); serve("a")';
  const app = supervise(t, ['--loops=1'], source);
  const [{ pid }] = await app.said('a');
  app.reload();
  await app.logged(/reloaded/);
  await until(() => !existsSync(`/proc/${pid}`));
  app.child.kill();
  assert.deepEqual(await app.ended, [0, null]);
  assert.doesNotMatch(app.output.stderr, /killed by signal/);
});

const REFUSES_UPLOAD = '(req, res) => req.once("data", () => { req.pause(); res.end("no"); })';

async function uploadInVain(app) {
  const [{ value: port }] = await app.said('http');
  const line = new Line(port);
  line.socket.write(`POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000\r\n\r\n${'x'.repeat(300_000)}`);
  assert.equal((await line.next()).body, 'no');
  return line;
}

test('an upload that was answered, and that nothing reads, does not hold up a drain', async (t) => {
  const app = supervise(t, ['--loops=1', '--drain=600'], `serveHttp(${REFUSES_UPLOAD})`);
  await uploadInVain(app);
  app.child.kill();
  assert.deepEqual(await app.ended, [0, null]);
});

test('keepAliveTimeout closes such an upload, but not one that goes on', async (t) => {
  const settings = '{ keepAliveTimeout: 200, keepAliveTimeoutBuffer: 0 }';
  const stalled = await uploadInVain(supervise(t, [], `serveHttp(${REFUSES_UPLOAD}, ${settings})`));
  assert.equal((await stalled.next()).body, 'closed');

  // The server sends itself the body, so a busy machine delays the bytes and the sweeps alike.
  const app = supervise(
    t,
    [],
    `
    const server = serveHttp((req, res) => { req.resume().on("end", () => say("whole")); res.end(); }, ${settings});
    server.on("listening", () => {
      const client = require("net").connect(server.address().port, "127.0.0.1").setNoDelay();
      client.write("POST / HTTP/1.1\\r\\nHost: x\\r\\nContent-Length: 60\\r\\n\\r\\n");
      let left = 60;
      const timer = setInterval(() => (left-- > 0 ? client.write("x") : clearInterval(timer)), 13);
    });`,
  );
  assert.equal((await app.said('whole')).length, 1);
});

test('a second SIGINT kills the loops that the first could not end', async (t) => {
  const app = supervise(
    t,
    ['--loops=2', '--drain=600'],
    'process.on("SIGTERM", () => say("ignored")); serve("a"); setInterval(() => {}, 1000)',
  );
  await app.said('a', 2);
  app.child.kill('SIGINT');
  const pids = distinct(await app.said('ignored', 2), 'pid');
  app.child.kill('SIGINT');
  assert.deepEqual(await app.ended, [1, null]);
  assert.deepEqual(pids.filter(isRunning), []);
});

for (const [handler, status] of [
  ['process.exit(7)', 7],
  ['process.kill(process.pid, "SIGTERM")', 0],
  ['process.kill(process.pid, "SIGKILL")', 1],
]) {
  test(`after a drain whose handler calls ${handler}, the status is ${status}`, async (t) => {
    const app = supervise(t, ['--loops=2'], `process.once("SIGTERM", () => ${handler}); serve("a")`);
    await app.said('a', 2);
    app.child.kill('SIGTERM');
    assert.deepEqual(await app.ended, [status, null]);
  });
}

test('a first loop that is killed while it starts gives the status that a shell would', () => {
  const { status, stderr } = runScript('process.kill(process.pid, "SIGKILL")', { flags: ['--loops=2'] });
  assert.equal(status, 128 + 9);
  assert.match(stderr, /did not start: loop 0 \(pid \d+\) was killed by signal 9/);
});

test('a loop that exits with 0 while it holds a port has not finished, and is restarted', async (t) => {
  const app = supervise(t, ['--loops=1'], 'serve("a").on("connection", () => setImmediate(process.exit, 0))');
  const [{ value: port }] = await app.said('a');
  await until(async () => (await ask(port)) === 'a');
  await app.logged(/exited with status 0: restarting/);
  assert.deepEqual(distinct(await app.said('a', 2)), [port]);
});

test('through a seeded run of reloads, broken reloads and drains of one loop, no request fails or runs twice', async (t) => {
  const random = seededRandom(18);
  const app = await App.start(t, ['--loops=2']);
  const traffic = await app.startTraffic({ count: 4 });
  let version = 0;
  const reload = async (contents, outcome) => {
    app.log = '';
    app.write('version', contents);
    app.child.kill('SIGHUP');
    await app.logged(outcome);
  };
  const steps = [
    () => reload(`v${++version}`, /reloaded/),
    () => reload('broken', /reload failed/).then(() => app.write('version', `v${version}`)),
    async () => {
      const loop = random(2);
      const { pid } = (await app.loops())[loop];
      process.kill(pid, 'SIGTERM');
      await until(async () => !isRunning(pid) && (await app.loops())[loop].up);
    },
  ];
  // Each step twice, in a random order.
  for (const left = [...steps, ...steps]; left.length > 0; ) {
    await left.splice(random(left.length), 1)[0]();
    await traffic.more(20);
  }
  await traffic.more(20, (answer) => answer.version === `v${version}`);
  const ran = await traffic.stop();
  assert.deepEqual([traffic.failures, ran.size], [[], traffic.answers.length]);
});

test('a command is refused, with the cause, for an empty server name or a word too many', () => {
  for (const [args, cause] of [
    [['--server', '', '--control', 'list'], /--server needs a value/],
    [['--control', 'list', '--json'], /list takes nothing more/],
  ]) {
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    assert.equal(status, 9);
    assert.match(stderr, cause);
  }
});
