const assert = require('node:assert/strict');
const { test } = require('node:test');
const { App, until } = require('../../support/serving.js');
const { supervise } = require('../../support/supervised.js');

test('a stall is reported while it lasts, with the request and the stack, and without the query', async (t) => {
  const app = await App.start(t, ['--watchdog=50']);
  const blocking = app.get('/block/a?until=go&secret=1');
  await app.logged(/the event loop has been blocked for \d+ ms in GET \/block\/a\n/);
  await app.logged(/ {4}at blockUntil \(.*app\.js:\d+:\d+\)/);
  app.write('go');
  await blocking;
  await app.logged(/running again after \d+ ms/);
  assert.doesNotMatch(app.log, /secret|until=/);
});

test('a stall in a native call names the call, and gets its stack afterwards', async (t) => {
  const app = await App.start(t, ['--loops=1', '--watchdog=200']);
  const blocking = app.get('/native?until=go');
  await app.logged(
    /loop 0 \(pid \d+\) has been blocked for \d+ ms in GET \/native\n {4}inside the native call \w+\.\w+/,
  );
  app.write('go');
  await blocking;
  await app.logged(/at execFileSync/);
});

test('paths and function names stay text', async (t) => {
  const app = await App.start(t, ['--watchdog=50']);
  app.get('http://user:password@localhost/hostile/"<b>\\?until=never').catch(() => {});
  const { request, place } = await until(async () =>
    (await app.ask('/status.json')).stalls.find((stall) => stall.place.includes('<img')),
  );
  assert.equal(request, 'in GET /hostile/"<b>\\');
  assert.match(place, /at <img src=x>\\x1b\[31m" \(/);
  await app.logged(/<img src=x>\\x1b/);
  assert(!app.log.includes('\u001b') && !app.log.includes('password'));
});

test('--watchdog-kill replaces a loop that never returns, and its idle connections live on', async (t) => {
  const app = await App.start(t, ['--watchdog-kill=1000']);
  const [blocker, idle] = await app.connectMany(2);
  const blocking = assert.rejects(blocker('/block?until=never'), { code: 'ECONNRESET' });
  await app.said('blocked');
  const { pid, reused, number } = await idle('/n/1');
  assert.deepEqual([pid !== idle.pid, reused, number], [true, true, 1]);
  await blocking;
  await app.logged(/at blockUntil[\s\S]*replacing it/);
});

test('--watchdog-kill also replaces a loop that blocks on the first request that it finds', async (t) => {
  const app = await App.start(t, ['--watchdog-kill=200']);
  for (const count of [1, 2, 3]) {
    app.get('/block?until=never').catch(() => {});
    await app.said('blocked', count);
  }
  assert.equal((await app.get('/')).status, 200);
  assert.equal(await app.total('restarts'), 3);
});

test('--watchdog-kill leaves alone a loop that is told to stop while it starts', async (t) => {
  const app = supervise(t, ['--watchdog-kill=500'], `blockUntil('go'); say('loaded');`);
  await app.said('blocked');
  app.child.kill('SIGTERM');
  await app.logged(/has been blocked for \d+ ms while starting/);
  app.touch('go');
  assert.deepEqual(await app.ended, [0, null]);
  assert.equal(app.events('loaded').length, 1);
  assert.doesNotMatch(app.output.stderr, /(replacing|ending) it/);
});
