const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { exchange } = require('../../support/http.js');
const { runGyre, runScript } = require('../../support/script.js');
const { App, until } = require('../../support/serving.js');

async function scrape(app) {
  const { content, headers } = await app.ask('/metrics');
  assert.match(headers['content-type'], /^text\/plain; version=0\.0\.4/);
  const samples = content.split('\n').filter((line) => line !== '' && !line.startsWith('# '));
  for (const line of samples) assert.match(line, /^gyre_\w+(\{\w+="[^"]+"(,\w+="[^"]+")*\})? [\d.e+-]+$/);
  return Object.fromEntries(samples.map((line) => line.split(' ')).map(([name, value]) => [name, Number(value)]));
}

for (const flags of [[], ['--loops=1']]) {
  test(`metrics and probes answer while the loop is blocked ${flags}`, async (t) => {
    const app = await App.start(t, flags);
    // A loop takes its port just after it is told to serve.
    await until(async () => (await app.ask('/readyz')).status === 200);
    const [blocker] = await app.connectMany(3);
    const blocking = blocker('/block?until=go');
    await app.said('blocked');
    await until(async () => (await app.ask('/status.json')).stalls.some(({ request }) => request === 'in GET /block'));
    assert.deepEqual([(await app.ask('/healthz')).status, (await app.ask('/readyz')).status], [200, 503]);

    const metrics = await scrape(app);
    assert.equal(metrics['gyre_loop_connections{loop="0"}'], 3);
    assert.equal(metrics['gyre_requests_total{loop="0"}'], 3);
    assert.equal(metrics['gyre_request_duration_seconds_bucket{le="+Inf"}'], 3);
    assert.equal(metrics.gyre_request_duration_seconds_count, 3);
    for (const name of ['stalls_total', 'loop_heap_bytes', 'loop_delay_seconds', 'loop_utilization']) {
      assert(metrics[`gyre_${name}{loop="0"}`] > 0, name);
    }
    const { stdout, status } = runGyre([`--status=${app.metricsPort}`]);
    assert.equal(status, 0);
    assert.match(
      stdout,
      new RegExp(`^LOOP .*\n0 +${blocker.pid} +stalled .* MB +3 +3 [\\s\\S]*so far in GET /block\n`),
    );

    app.write('go');
    await blocking;
    await until(async () => (await app.ask('/readyz')).status === 200);
    await until(async () => (await scrape(app)).gyre_request_duration_seconds_sum >= 0.5);
  });
}

test('the metrics server refuses what it does not know, and silent clients cannot fill it', async (t) => {
  const app = await App.start(t, []);
  const target = { host: '127.0.0.1', port: app.metricsPort };
  assert.match((await app.ask('/')).content, /^<!doctype html>/);
  assert.equal((await app.ask('/other')).status, 404);
  assert.equal((await app.ask('/metrics', { method: 'POST' })).status, 405);
  assert.match(await exchange({ target }, 'HEAD /healthz HTTP/1.1\r\n\r\n'), /^HTTP\/1.1 200 [\s\S]*\r\n\r\n$/);
  assert.match(await exchange({ target }, 'nonsense\r\n\r\n'), /^HTTP\/1.1 400 /);

  const silent = [];
  t.after(() => silent.map((socket) => socket.destroy()));
  while (silent.length < 80) await once(silent[silent.push(net.connect(target).resume()) - 1], 'connect');
  assert.equal((await app.ask('/healthz')).status, 200);
  await until(() => silent[0].destroyed);
});

test('a metrics port that is taken, or a status port that is not one, is a clear error', async (t) => {
  const app = await App.start(t, []);
  const taken = runScript('0', { flags: [`--metrics=${app.metricsPort}`] });
  assert.deepEqual([taken.status, /--metrics: EADDRINUSE/.test(taken.stderr)], [1, true]);
  const other = runGyre([`--status=${app.target.port}`]);
  assert.deepEqual([other.status, /not the --metrics port/.test(other.stderr)], [1, true]);
});
