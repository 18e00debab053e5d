const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');
const { runGyre, runScript } = require('../../support/script.js');
const { App, isRunning, until } = require('../../support/serving.js');

test('loops share a port that the system chose, and connections spread over them', async (t) => {
  const app = await App.start(t, ['--loops=3']);
  const listening = await app.said('listening', 3);
  assert.equal(new Set(listening.map(({ at }) => at.port)).size, 1);
  const pids = (await app.connectToEach()).map(({ pid }) => pid);
  assert.deepEqual(new Set(pids), new Set(listening.map(({ pid }) => pid)));
});

test('loops share a Unix socket, whose file goes when they do', async (t) => {
  const app = await App.start(t, ['--loops=2'], { SOCKET: 'app.sock' });
  assert.equal(new Set((await app.connectToEach()).map(({ pid }) => pid)).size, 2);
  app.child.kill('SIGTERM');
  assert.deepEqual(await app.ended, [0, null]);
  assert(!fs.existsSync(app.at('app.sock')));
});

test('auto is one loop for each CPU that may be used', () => {
  const { stdout, status } = runScript('console.log("ran")', { flags: ['--loops=auto'] });
  assert.deepEqual([stdout, status], ['ran\n'.repeat(os.availableParallelism()), 0]);
});

for (const how of ['crash', 'kill -9']) {
  test(`after a ${how}, the loop is restarted and only its own connections suffer`, async (t) => {
    const app = await App.start(t, ['--loops=2']);
    const traffic = await app.startTraffic();
    await traffic.more(50);
    const before = (await app.loops()).map(({ pid }) => pid);
    if (how === 'crash') await assert.rejects(app.get('/crash'), { code: 'ECONNRESET' });
    else process.kill(before[0], 'SIGKILL');
    await app.logged(
      how === 'crash' ? /crashed on purpose[\s\S]*exited with status 1: restarting/ : /signal 9.*restarting/,
    );
    await until(async () => !before.includes((await app.get('/')).pid));
    await traffic.more(50);
    await traffic.stop();

    // Each of the dead loop's connections loses at most the one request that it had, and none is refused.
    assert(traffic.failures.length <= traffic.connections.length);
    // A loop that ends by itself passes on every request that it has not begun.
    if (how === 'crash') assert.deepEqual(traffic.failures, []);
    for (const { code } of traffic.failures) assert.match(code, /^(ECONNRESET|EPIPE)$/);
    assert.equal(await app.total('restarts'), 1);
    assert.equal(before.filter(isRunning).length, 1);
  });
}

test('while the only loop is down, connections wait, and restarts back off', async (t) => {
  const app = await App.start(t, ['--loops=1']);
  const idle = await app.connect();
  await app.get('/');
  app.write('version', 'broken');
  await assert.rejects(app.get('/crash'));
  await app.logged(/restarting it in 100 ms[\s\S]*restarting it in 200 ms/);
  assert.equal((await app.ask('/readyz')).status, 503);
  const waiting = [app.get('/'), idle('/')];
  app.write('version', 'two');
  const [fresh, kept] = await Promise.all(waiting);
  assert.deepEqual([fresh.version, kept.version, kept.reused], ['two', 'two', true]);
});

test('an application that cannot start fails once, with its own error and status', () => {
  const thrown = runScript('throw new Error("no " + "database")', { flags: ['--loops=4'] });
  assert.deepEqual([thrown.status, thrown.stderr.match(/Error: no database/g).length], [1, 1]);
  const script = 'require("http").createServer().listen(0); process.exit(42)';
  assert.equal(runScript(script, { flags: ['--loops=2'] }).status, 42);
});

test('a port that is taken is the error that it is without loops', async (t) => {
  const { target } = await require('../../support/http.js').serve(t, () => {});
  const script = `require("http").createServer().listen(${target.port}, "127.0.0.1")`;
  const { status, stderr } = runScript(script, { flags: ['--loops=2'] });
  assert.equal(status, 1);
  assert.match(stderr, /listen EADDRINUSE: address already in use 127\.0\.0\.1:/);
});

test('no loop outlives the supervisor, even a blocked one', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const pids = (await app.loops()).map(({ pid }) => pid);
  const blocked = assert.rejects(app.get('/block?until=never'));
  await app.said('blocked');
  app.child.kill('SIGKILL');
  await blocked;
  await until(() => !pids.some(isRunning));
});

test("an application's children inherit no flag for serving, and keep the others", (t) => {
  const at = makeFolder(t, {
    'parent.js': 'require("child_process").fork(require.resolve("./child.js"))',
    'child.js': 'console.log(JSON.stringify([process.execArgv, process.env.GYRE_OPTIONS, process.title]))',
  });
  const env = { ...process.env, GYRE_OPTIONS: '--loops 2 --title="a \\"b" --watchdog=60000' };
  const { stdout, status } = runGyre(['--shed', '--no-warnings', '--drain', '5', at('parent.js')], { env });
  const expected = JSON.stringify([['--no-warnings'], '"--title=a \\"b"', 'a "b']);
  assert.deepEqual([stdout, status], [`${expected}\n${expected}\n`, 0]);
});

test('a bad value is refused by name', () => {
  const flags = ['--loops=0', '--loops=many', '--shed=-1', '--watchdog=1s', '--drain=soon', '--metrics=70000'];
  for (const flag of flags) {
    const { status, stderr } = runScript('0', { flags: [flag] });
    assert.equal(status, 9);
    assert.match(stderr, new RegExp(`${flag.replace('=', ' must be .*Got: ')}`));
  }
});
