const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { App, until } = require('../../support/serving.js');

/** Blocks the loop that has the first of `connections`. */
async function blockOne(app, connections, file) {
  const count = app.events.filter(({ event }) => event === 'blocked').length;
  const blocking = connections[0](`/block?until=${file}`);
  const { pid } = (await app.said('blocked', count + 1)).at(-1);
  return { pid, blocking };
}

test("another loop answers on a blocked loop's idle connections", async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const connections = await app.connectMany(12);
  // Half of them have had a net.Socket made.
  for (const on of connections.slice(6)) await on('/socket/0');
  // A loop that has at least half of them.
  const share = ({ pid }) => connections.filter((on) => on.pid === pid).length;
  connections.sort((a, b) => share(b) - share(a));
  const { pid, blocking } = await blockOne(app, connections, 'go');
  for (const [number, on] of connections.slice(1).entries()) {
    const answer = await on(`/n/${number}`, 'x'.repeat(300_000));
    assert.deepEqual([answer.number, answer.size, answer.reused], [number, 300_000, true]);
    assert.notEqual(answer.pid, pid);
  }
  assert.notEqual((await app.get('/')).pid, pid);
  await until(async () => (await app.total('takeovers')) > 0);

  app.write('go');
  assert.equal((await blocking).pid, pid);
  // The old loop lets go of them without closing them.
  await until(async () => (await app.total('connections')) === 12);
  for (const on of connections) assert.equal((await on('/')).reused, true);
});

test('under traffic, with loops blocking in turn, every request is answered once', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const traffic = await app.startTraffic({ count: 16 });
  for (let round = 0; round < 10; round++) {
    const { pid, blocking } = await blockOne(app, [(path) => app.get(path)], `go${round}`);
    await traffic.more(60, (answer) => answer.pid !== pid);
    app.write(`go${round}`);
    await blocking;
  }
  const ran = await traffic.stop();
  assert.deepEqual([traffic.failures, ran.size], [[], traffic.answers.length]);
  assert(traffic.answers.every(({ reused }) => reused));
});

async function openRaw(app) {
  const socket = net.connect(app.target).setEncoding('utf8');
  socket.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  const [answer] = await once(socket, 'data');
  return Object.assign(socket.pause(), { pid: Number(/"pid":(\d+)/.exec(answer)[1]) });
}

/** Two raw connections that one loop has. */
async function openPair(app) {
  const sockets = [await openRaw(app), await openRaw(app), await openRaw(app)];
  const groups = Object.values(Object.groupBy(sockets, ({ pid }) => pid));
  return groups.find((group) => group.length > 1);
}

test('a connection that was taken over can close while its old loop is still blocked', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const [blocker, other] = await openPair(app);
  blocker.write('GET /block?until=never HTTP/1.1\r\nHost: a\r\n\r\n');
  await app.said('blocked');
  other.write('GET /n/7 HTTP/1.0\r\n\r\n');
  assert.match(await text(other), /^HTTP\/1.1 200 [\s\S]*"number":7/);
  app.child.kill('SIGKILL');
});

test('a connection stays where it is in the middle of a request, or with one pipelined', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const [blocker, partial] = await openPair(app);
  partial.write('POST /wait/1?until=ran HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: 4\r\n\r\nab');
  const [waiting] = await app.said('waiting');
  blocker.write('GET /block/2?until=go HTTP/1.1\r\nHost: a\r\n\r\nGET /n/3 HTTP/1.1\r\nHo');
  const [blocked] = await app.said('blocked');
  partial.write('cd');
  blocker.write('st: a\r\nConnection: close\r\n\r\n');
  await until(async () => (await app.loops()).some(({ delay }) => delay > 0.1));
  app.write('go');
  assert.match(await text(partial), new RegExp(`"number":1,"pid":${waiting.pid},.*"size":4`));
  assert.match(
    await text(blocker),
    new RegExp(`"number":2,"pid":${blocked.pid}[\\s\\S]*"number":3,"pid":${blocked.pid}`),
  );
  app.child.kill('SIGKILL');
});

test('--sticky keeps an address on its loop, even a blocked one', async (t) => {
  const app = await App.start(t, ['--loops=2', '--sticky']);
  const pids = new Set();
  for (let host = 1; host <= 12; host++) {
    const connections = await app.connectMany(4, { localAddress: `127.0.0.${host}` });
    assert.equal(new Set(connections.map(({ pid }) => pid)).size, 1);
    pids.add(connections[0].pid);
  }
  assert.equal(pids.size, 2);

  const connections = await app.connectMany(2);
  const { pid } = await blockOne(app, connections, 'go');
  const answers = Promise.all([connections[1]('/'), app.get('/')]);
  await until(async () => (await app.loops()).some(({ delay }) => delay > 0.1));
  app.write('go');
  for (const answer of await answers) assert.equal(answer.pid, pid);
  assert.equal(await app.total('takeovers'), 0);
});
