// The metrics of requests, the application's own, and the history that the live page shows.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const net = require('node:net');
const path = require('node:path');
const { describe, test } = require('node:test');
const { control, scrape } = require('../../support/control.js');
const { App, until } = require('../../support/serving.js');

const PROM_CLIENT = `--require=${path.join(__dirname, '../../../fixtures/serve/prom-client.js')}`;

const reaches = (app, series, value) => until(async () => (await scrape(app))[series] === value);
const IN_FLIGHT = 'gyre_requests_in_flight{loop="0"}';
const classes = (metrics) =>
  [1, 2, 3, 4, 5].map((digit) => metrics[`gyre_responses_total{loop="0",class="${digit}xx"}`]);

describe('statistics', { concurrency: 3 }, () => {
  test('requests are counted by status, and are in flight until answered, abandoned or upgraded', async (t) => {
    const app = await App.start(t, []);
    for (const status of [200, 204, 302, 404, 404, 404, 503]) await app.get(`/?status=${status}`);
    const metrics = await scrape(app);
    assert.deepEqual([...classes(metrics), metrics[IN_FLIGHT]], [0, 2, 1, 3, 1, 0]);
    assert(metrics['gyre_loop_resident_bytes{loop="0"}'] > metrics['gyre_loop_heap_bytes{loop="0"}']);

    const waiting = app.get('/wait?until=go');
    const abandoned = net.connect(app.target);
    abandoned.write('GET /wait?until=never HTTP/1.1\r\nHost: a\r\n\r\n');
    await reaches(app, IN_FLIGHT, 2);
    abandoned.resetAndDestroy();
    await reaches(app, IN_FLIGHT, 1);
    app.write('go');
    await waiting;
    const upgraded = net.connect(app.target);
    t.after(() => upgraded.destroy());
    upgraded.on('error', () => {}).write('GET / HTTP/1.1\r\nHost: a\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n');
    assert.match(String(await once(upgraded, 'data')), /^HTTP\/1.1 101/);
    await reaches(app, IN_FLIGHT, 0);
  });

  test('HTTP/2 requests and sessions are counted', async (t) => {
    const app = await App.start(t, ['--loops=1'], { PROTOCOL: 'http2' });
    const session = http2.connect(`http://127.0.0.1:${app.target.port}`);
    const ask = (target) => session.request({ ':path': target }).on('error', () => {});
    for (const status of [200, 404, 500]) await once(ask(`/?status=${status}`).resume(), 'close');
    const [cancelled] = [ask('/wait?until=go'), ask('/wait?until=go')];
    await app.said('waiting', 2);
    const metrics = await scrape(app);
    assert.deepEqual(classes(metrics), [0, 1, 0, 1, 1]);
    const names = ['requests_total', 'http2_requests_total', 'http2_sessions', 'requests_in_flight'];
    assert.deepEqual(
      names.map((name) => metrics[`gyre_${name}{loop="0"}`]),
      [3, 3, 1, 2],
    );
    cancelled.close(http2.constants.NGHTTP2_CANCEL);
    await reaches(app, IN_FLIGHT, 1);
    session.destroy();
    await reaches(app, 'gyre_http2_sessions{loop="0"}', 0);
    await reaches(app, IN_FLIGHT, 0);
    assert.equal(await app.total('requests'), 3);
  });

  test("prom-client's counters are summed over loops, and outlast reloads and crashes", async (t) => {
    const app = await App.start(t, ['--loops=2', PROM_CLIENT], { SUM: '1' });
    const hits = 'hits_total{path="/"}';
    const connections = await app.connectToEach();
    const count = connections.length;
    const pids = [...new Set(connections.map(({ pid }) => pid))];
    await reaches(app, hits, count);
    const metrics = await scrape(app);
    assert.deepEqual([metrics['own_pid{loop="0"}'], metrics['own_pid{loop="1"}']].sort(), pids.sort());
    assert.deepEqual(
      [metrics['sizes_bucket{le="1"}'], metrics['sizes_bucket{le="10"}'], metrics.sizes_sum],
      [0, count, 3 * count],
    );
    assert(metrics.process_cpu_seconds_total > 0);

    // No scrape sees these before their loops leave.
    await app.connectMany(4);
    app.write('version', 'rebucketed');
    await control(app, 'reload');
    await until(() => pids.every((pid) => !fs.existsSync(`/proc/${pid}`)));
    const { pid } = await app.get('/');
    await reaches(app, hits, count + 5);
    process.kill(pid, 'SIGKILL');
    await app.logged(/SIGKILL|signal 9/);
    const later = await scrape(app);
    assert.deepEqual(
      [later[hits], later['sizes_bucket{le="5"}'], later['sizes_bucket{le="10"}']],
      [count + 5, 1, undefined],
    );
  });

  for (const flags of [[], ['--loops=1']]) {
    test(`they are labelled by default, and stand while the loop is blocked or a collector fails ${flags}`, async (t) => {
      const app = await App.start(t, [...flags, PROM_CLIENT]);
      const hits = String.raw`hits_total{loop="0",path="/a \"b\"}\n\\é"}`;
      const hit = () => app.get(`/${encodeURIComponent('a "b"}\n\\é')}`);
      await hit();
      await reaches(app, hits, 1);
      assert.match(
        (await app.ask('/metrics')).content,
        /^# HELP hits_total Requests,\\nby "path" \\\\\.\n# TYPE hits_total counter$/m,
      );

      const blocking = app.get('/block?until=go');
      await app.said('blocked');
      assert.equal((await scrape(app))[hits], 1);
      app.write('failing');
      app.write('go');
      await Promise.all([blocking, hit()]);
      assert.equal((await scrape(app))[hits], 1);
      await app.logged(/metrics were not published: Error: the database is down/);
      fs.rmSync(app.at('failing'));
      await reaches(app, hits, 2);
    });

    test(`the history and the stacks of long callbacks are kept with nobody looking ${flags}`, async (t) => {
      const app = await App.start(t, flags);
      await app.get('/?status=500');
      const load = async (target) => JSON.parse((await app.ask(target)).content);
      const sampled = (pattern) => async () =>
        (await load('/blocked.json')).find(({ frames }) => pattern.test(frames.join('|')));
      const blocking = app.get('/hostile?until=go');
      await until(sampled(/handle \(.*app\.js\)\|<img src=x>\\x1b\[31m" \(.*\)\|blockUntil /));
      app.write('go');
      await blocking;

      const native = app.get('/native?until=done');
      await until(async () => (await app.ask('/status.json')).stalls[0]?.request === 'in GET /native');
      app.write('done');
      await native;
      const { ms } = await until(sampled(/handle .*\|execFileSync .* \(native\)$/));
      assert(ms >= 400, `${ms}`);
      assert.deepEqual(await load('/blocked.json?to=1000'), []);

      const { samples, serverKeys, loopKeys } = await until(async () => {
        const history = await app.ask('/history.json');
        return history.samples.some(([, server]) => server[history.serverKeys.indexOf('serverErrors')] > 0) && history;
      });
      const [time, server, [loop]] = samples.at(-1);
      assert.deepEqual([server.length, loop[loopKeys.indexOf('resident')] > 1e6], [serverKeys.length, true]);
      assert((await app.ask(`/history.json?from=${time}`)).samples.every(([later]) => later > time));
    });
  }
});
