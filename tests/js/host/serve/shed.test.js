const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { App } = require('../../support/serving.js');

for (const flags of [[], ['--loops=1'], ['--loops=2', '--sticky']]) {
  test(`requests that wait for a blocked loop get a 503 and are never run ${flags.join(' ')}`, async (t) => {
    const app = await App.start(t, ['--shed=400', ...flags]);
    const [blocker, idle, uploader, untouched] = await app.connectMany(4);
    const blocking = blocker('/block?until=go');
    await app.said('blocked');
    const answers = await Promise.all([idle('/n/1'), app.get('/n/2'), uploader('/n/3', 'x'.repeat(1_000_000))]);
    for (const { status, headers } of answers) assert.deepEqual([status, headers['retry-after']], [503, '1']);

    app.write('go');
    assert.equal((await blocking).status, 200);
    assert.equal((await untouched('/n/4')).reused, true);
    assert.equal((await idle('/n/5')).status, 200);
    assert.equal(fs.readFileSync(app.at('ran'), 'utf8'), '4\n5\n');
    assert.equal(await app.total('sheds'), 3);
  });
}

test('requests that wait for less than the limit are served, on new connections too', async (t) => {
  const app = await App.start(t, ['--shed=60000', '--watchdog=50']);
  const connections = await app.connectMany(20);
  const blocking = app.get('/block?until=go');
  await app.said('blocked');
  const burst = connections.flatMap((on, number) => [on(`/n/${2 * number}`), app.get(`/n/${2 * number + 1}`)]);
  await app.logged(/blocked for \d+ ms in GET \/block/);
  app.write('go');
  await blocking;
  for (const [index, { status, number }] of (await Promise.all(burst)).entries()) {
    assert.deepEqual([status, number], [200, index]);
  }
});

test('another loop is tried before a request is shed', async (t) => {
  const app = await App.start(t, ['--loops=2', '--shed=5000']);
  const [blocker, ...others] = await app.connectMany(8);
  blocker('/block?until=never').catch(() => {});
  await app.said('blocked');
  for (const on of others) assert.equal((await on('/')).status, 200);
});

test('a request for a spared path waits for a blocked loop', async (t) => {
  const app = await App.start(t, ['--shed=300', '--shed-spare=/n/1']);
  const [blocker, spared, other] = await app.connectMany(3);
  const blocking = blocker('/block?until=go');
  await app.said('blocked');
  const waiting = spared('/n/1?deep=yes');
  assert.equal((await other('/n/10')).status, 503);
  assert.equal((await app.get('/n/2')).status, 503);
  app.write('go');
  assert.deepEqual([(await waiting).status, (await blocking).status], [200, 200]);
});
