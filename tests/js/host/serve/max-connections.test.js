// server.maxConnections, in two loops that may have three connections each.

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { until } = require('../../support/serving.js');
const { Line, supervise } = require('../../support/supervised.js');

const SOURCE = `
  const handle = (request, response) => {
    if (request.url === '/block') blockUntil('go');
    if (request.url === '/crash') null.x;
    response.end(String(process.pid));
  };
  serveHttp(handle, { maxConnections: 3, keepAliveTimeout: 0 }).on('drop', () => say('drop'));
  const other = Object.assign(require('http').createServer(handle), { keepAliveTimeout: 0 });
  other.listen(0, '127.0.0.1', () => say('other', other.address().port));`;

/** Resolves when both loops take connections, and have none. */
async function start(t) {
  const app = supervise(t, ['--loops=2', '--metrics=0'], SOURCE);
  const [{ value: port }] = await app.said('http', 2);
  const [, metrics] = await until(() => /metrics are at (\S+)\n/.exec(app.output.stderr));
  const holding = (count) =>
    until(async () => {
      const { loops } = await (await fetch(`${metrics}status.json`)).json();
      return loops.every(({ up }) => up) && loops.reduce((sum, { connections }) => sum + connections, 0) === count;
    });
  const seen = new Set();
  await until(async () => {
    const pair = [new Line(port), new Line(port)];
    for (const line of pair) seen.add(await line.get());
    for (const { socket } of pair) socket.destroy();
    await holding(0);
    return seen.size === 2;
  });

  /** Opens connections that must be admitted, on top of those that the loops hold. */
  async function open(count, held = 0, to = port) {
    const lines = [];
    while (lines.length < count) {
      // A connection that has just been taken over counts in both loops for a moment.
      await until(async () => {
        const line = new Line(to);
        return (await line.get()) !== 'closed' && lines.push(line);
      });
      await holding(held + lines.length);
    }
    return lines;
  }
  const assertFull = async () => assert.equal(await new Line(port).get(), 'closed');
  return { app, port, holding, open, assertFull };
}

describe('maxConnections', { concurrency: true }, () => {
  test('a new connection is dropped only when the loops together have no room', async (t) => {
    const { app, port, open, assertFull } = await start(t);
    const blocker = new Line(port);
    await blocker.send('/block');
    await app.said('blocked');
    await open(5, 1);
    await assertFull();
    await app.said('drop');
    app.touch('go');
    assert.match((await blocker.next()).body, /^\d+$/);
  });

  test("another server's connections take none of the room", async (t) => {
    const { app, open, assertFull } = await start(t);
    await open(9, 0, (await app.said('other'))[0].value);
    await open(6, 9);
    await assertFull();
  });

  test('a loop does not fill the places of connections that were taken over', async (t) => {
    const { app, holding, open, assertFull } = await start(t);
    const [blocker, ...others] = await open(6);
    await blocker.send('/block');
    await app.said('blocked');
    for (const line of others) await line.get();
    app.touch('go');
    await blocker.next();
    await holding(6);
    for (let i = 0; i < 10; i++) await assertFull();
  });

  test('the connections of a loop that has crashed keep their places', async (t) => {
    const { app, holding, open, assertFull } = await start(t);
    const [crasher, ...others] = await open(6);
    await crasher.get('/crash');
    await app.said('http', 3);
    await holding(5);
    await open(1, 5);
    for (let i = 0; i < 10; i++) await assertFull();
    for (const line of others) assert.match(await line.get(), /^\d+$/);
  });
});
