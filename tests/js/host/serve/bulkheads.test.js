const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { control, scrape } = require('../../support/control.js');
const { runGyre } = require('../../support/script.js');
const { App, until } = require('../../support/serving.js');

const slowRoutes = async (app) => (await app.ask('/status.json')).slowRoutes;
const find = async (app, text) => (await slowRoutes(app)).find(({ route }) => route === text);

async function postInTwo(app, path) {
  const request = http.request({ ...app.target, path, method: 'POST', headers: { expect: '100-continue' } });
  await once(request, 'continue');
  await text((await once(request.end('body'), 'response'))[0]);
}

describe('bulkheads', { concurrency: 3 }, () => {
  test('a block is charged to its request, however the handler reaches it', async (t) => {
    const app = await App.start(t, ['--loops=1']);
    const on = await app.connect();
    let id = 0;
    for (const way of ['now', 'awaited', 'pooled', 'body', 'native', 'afterwards']) {
      // Each at its own depth, so that they are not taken for one family.
      const prefix = `/routes${`/${way}`.repeat((await slowRoutes(app)).length)}`;
      const send = way === 'body' ? (path) => postInTwo(app, path) : on;
      await until(async () => {
        for (let i = 0; i < 10; i++) await on(`/routes/${++id}/quick`);
        await send(`${prefix}/${++id}/${way}`);
        return find(app, `${way === 'body' ? 'POST' : 'GET'} ${prefix}/:id/${way}`);
      });
    }
    assert.equal(await find(app, 'GET /routes/:id/quick'), undefined);
    assert.equal((await on('/routes/1/awaited')).store, 'mine');
    assert.equal((await on('/routes/1/now')).store, undefined);
  });

  test('a job is not charged to the request that started it, however that request ended', async (t) => {
    const app = await App.start(t, ['--loops=1']);
    const head = (path, fields = '') => `GET /routes/${path} HTTP/1.1\r\nHost: x\r\n${fields}\r\n`;
    app.write('jobs', '');
    for (const requests of [
      head('job') + head('quick'),
      head('stream'),
      head('upgrade', 'Connection: Upgrade\r\nUpgrade: websocket\r\n'),
    ]) {
      const socket = net.connect(app.target);
      socket.write(requests);
      await once(socket, 'data');
      socket.destroy();
    }
    await until(() => fs.readFileSync(app.at('jobs'), 'utf8') === '...');
    // Once this is known, so is every block before it.
    await until(async () => (await app.get('/routes/1/now')) && find(app, 'GET /routes/:id/now'));
    assert.equal((await slowRoutes(app)).length, 1);
  });

  test('routes that are shown alike make one series', async (t) => {
    const app = await App.start(t, ['--loops=1']);
    const start = `/routes/${'a'.repeat(200)}`;
    for (const path of [`${start}/now`, `${start}/other/now`, '/routes/1/a/b/c/now']) {
      for (let i = 0; i < 2; i++) await app.get(path);
    }
    await until(async () => (await app.get('/routes/1/a/b/c/now')) && find(app, 'GET /routes/:id/a/b/c/now'));
    assert.equal(Object.keys(await scrape(app)).filter((series) => series.startsWith('gyre_slow_route{')).length, 2);
  });

  test('a learnt route is kept to one loop, is shown, and is forgotten once it is mended', async (t) => {
    const app = await App.start(t, ['--loops=2']);
    const [clear, inside] = (await app.loops()).map(({ pid }) => pid);
    const traffic = await app.startTraffic({ count: 2 });
    const on = await app.connect();
    const route = 'GET /routes/:id/awaited';
    let id = 0;
    await until(async () => (await on(`/routes/${++id}/awaited`)) && (await find(app, route))?.keptApart);
    await app.logged(/GET \/routes\/:id\/awaited blocks its loop/);
    assert.match(
      (await control(app, 'status')).stdout,
      /Slow routes.*:\n {2}GET \/routes\/:id\/awaited: \d+ requests, \d+ blocks/,
    );
    assert(`gyre_slow_route{route="${route}"}` in (await scrape(app)));

    // One connection goes to and fro.
    const goesTo = async (path, pid) => (await on(path)).pid === pid;
    await until(async () => (await goesTo('/', clear)) && (await goesTo(`/routes/${++id}/awaited`, inside)));
    assert((await app.total('diversions')) > 0);
    await traffic.stop();
    assert.deepEqual(traffic.failures, []);

    app.write('mended');
    await until(async () => (await on(`/routes/${++id}/awaited`)) && !(await find(app, route)));
    assert.equal(await app.total('bulkhead'), 0, JSON.stringify(await slowRoutes(app)));
  });

  test('a named route never starts on a clear loop, even while its own is blocked, or after a reload', async (t) => {
    const app = await App.start(t, ['--loops=2', '--no-bulkheads', '--slow-route=/block/*', '--slow-route=/n/*']);
    for (const round of [1, 2]) {
      const [clear, inside] = (await app.loops()).map(({ pid }) => pid);
      // A loop opens its ports a moment after it is shown as up.
      await until(async () => (await app.get('/n/1')).pid === inside);
      const connections = await app.connectMany(4);
      const blocks = connections.map((on) => on(`/block/${round}?until=free-${round}`));
      await until(() => app.events.some(({ event, pid }) => event === 'blocked' && pid === inside));
      for (let i = 0; i < 10; i++) assert.equal((await app.get('/')).pid, clear);
      app.write(`free-${round}`);
      for (const answer of await Promise.all(blocks)) assert.equal(answer.pid, inside);
      assert.equal((await control(app, 'reload')).status, 0);
    }
  });

  test('pipelined requests stay together and in order, and other traffic is never diverted', async (t) => {
    const app = await App.start(t, ['--loops=2', '--no-bulkheads', '--slow-route=GET /n/2']);
    const traffic = await app.connectMany(4);
    for (const on of traffic) await on('/n/1');
    assert.equal(await app.total('diversions'), 0);

    const socket = net.connect(app.target);
    const numbers = [2, 1, 2, 3];
    const head = (number, index) =>
      `GET /n/${number} HTTP/1.1\r\nHost: x\r\n${index === 3 ? 'Connection: close\r\n' : ''}\r\n`;
    socket.write(numbers.map(head).join(''));
    const answers = (await text(socket)).match(/\{.*?\}/g).map((json) => JSON.parse(json));
    assert.deepEqual(
      answers.map(({ number }) => number),
      numbers,
    );
    assert.equal(new Set(answers.map(({ pid }) => pid)).size, 1);
  });
});

test('a mistake in --slow-route is explained', () => {
  for (const [flags, message] of [
    [['--loops=2', '--slow-route=report'], /--slow-route must be a path .* Got: report/],
    [['--slow-route=/report'], /needs --loops/],
    [['--loops=2', '--sticky', '--slow-route=/report'], /cannot be used with --sticky/],
  ]) {
    const { status, stderr } = runGyre([...flags, '-e', '0']);
    assert.deepEqual([status, message.test(stderr)], [9, true], stderr);
  }
});
