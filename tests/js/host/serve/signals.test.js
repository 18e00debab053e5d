const assert = require('node:assert/strict');
const http2 = require('node:http2');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { App, isRunning, until } = require('../../support/serving.js');

test('SIGHUP replaces the code, and no request fails', async (t) => {
  const app = await App.start(t, ['--loops=2'], { OWN_HANDLER: '1' });
  const old = (await app.loops()).map(({ pid }) => pid);
  const idle = await app.connect();
  const slow = app.get('/wait?until=go');
  await app.said('waiting');
  const traffic = await app.startTraffic();
  await traffic.more(50);

  app.write('version', 'two');
  app.child.kill('SIGHUP');
  await app.logged(/reloaded/);
  await traffic.more(50, ({ version }) => version === 'two');
  app.write('go');
  assert.equal((await slow).version, 'one');
  await until(() => !old.some(isRunning));
  assert.deepEqual(new Set((await app.said('closed', 2)).map(({ pid }) => pid)), new Set(old));

  const { version, reused } = await idle('/');
  assert.deepEqual({ version, reused }, { version: 'two', reused: true });
  const ran = await traffic.stop();
  assert.deepEqual([traffic.failures, ran.size], [[], traffic.answers.length]);
  assert.equal(await app.total('restarts'), 0);
});

test('if the new code does not start, the old keeps serving', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const old = (await app.loops()).map(({ pid }) => pid);
  const traffic = await app.startTraffic();
  app.write('version', 'broken');
  app.child.kill('SIGHUP');
  await app.logged(/this version cannot start[\s\S]*reload failed/);
  await traffic.more(50);
  assert(traffic.answers.every(({ pid }) => old.includes(pid)));

  app.write('version', 'three');
  app.child.kill('SIGHUP');
  await traffic.more(50, ({ version }) => version === 'three');
  const ran = await traffic.stop();
  assert.deepEqual([traffic.failures, ran.size], [[], traffic.answers.length]);
});

for (const env of [{}, { OWN_HANDLER: '1' }]) {
  test(`SIGTERM finishes what is in flight and exits 0, ${env.OWN_HANDLER ? 'with' : 'without'} a handler`, async (t) => {
    const app = await App.start(t, ['--loops=2'], env);
    const slow = app.get('/wait?until=go');
    const [{ pid }] = await app.said('waiting');
    const traffic = await app.startTraffic({ stopOnRefusal: true });
    await traffic.more(50);

    app.child.kill('SIGTERM');
    const ran = await traffic.account();
    // Where the kernel allows no socket filter, a connection that it completes as the socket closes is reset.
    assert.equal(ran.size, traffic.answers.length);
    assert.equal(traffic.failures.filter(({ code }) => code === 'ECONNREFUSED').length, traffic.connections.length);
    assert.equal((await app.ask('/readyz')).status, 503);
    assert(!app.events.some((event) => event.event === 'closed' && event.pid === pid));

    app.write('go');
    assert.equal((await slow).status, 200);
    assert.deepEqual(await app.ended, [0, null]);
    const errors = app.events.filter(({ event }) => event === 'closed').map(({ error }) => error);
    assert.deepEqual(errors, env.OWN_HANDLER ? [undefined, undefined] : []);
  });
}

test('a loop that does not finish is killed at the deadline', async (t) => {
  const app = await App.start(t, ['--loops=1', '--drain=0.2']);
  const blocked = assert.rejects(app.get('/block?until=never'));
  await app.said('blocked');
  app.child.kill('SIGTERM');
  await blocked;
  assert.deepEqual(await app.ended, [1, null]);
  assert.match(app.log, /still busy at the --drain deadline/);
});

test('a loop that is sent SIGTERM itself drains, and is replaced', async (t) => {
  const app = await App.start(t, ['--loops=1']);
  const slow = app.get('/wait?until=go');
  const [{ pid }] = await app.said('waiting');
  process.kill(pid, 'SIGTERM');
  await until(async () => (await app.loops())[0].state === 'draining');
  app.write('go');
  assert.equal((await slow).pid, pid);
  // Until it has closed the connection, the old loop still answers on it.
  await until(async () => {
    const answer = await app.get('/');
    assert.equal(answer.status, 200);
    return answer.pid !== pid;
  });
});

for (const protocol of ['http', 'http2']) {
  test(`SIGTERM waits for an ${protocol} request whose server the application has already closed`, async (t) => {
    const app = await App.start(t, ['--loops=1'], { PROTOCOL: protocol });
    const path = '/wait?until=go&close';
    const session = protocol === 'http2' && http2.connect(`http://127.0.0.1:${app.target.port}`);
    const slow = session ? json(session.request({ ':path': path })) : app.get(path);
    const [{ pid }] = await app.said('waiting');
    app.child.kill('SIGTERM');
    await until(async () => (await app.loops())[0].state === 'draining');
    // Long enough for a loop that saw nothing to wait for to have exited.
    await sleep(300);
    app.write('go');
    assert.equal((await slow).pid, pid);
    assert.deepEqual(await app.ended, [0, null]);
  });
}
