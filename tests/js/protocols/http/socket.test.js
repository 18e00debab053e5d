// A message's socket is made late and bypassed, and must behave as if it were neither.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { WebSocket, WebSocketServer } = require('ws');
const { exchange, fetchFrom, serve } = require('../../support/http.js');

const LAST_REQUEST = 'GET / HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n';

for (const method of ['write', '_write', '_writev', 'cork', 'end', 'destroy', 'emit']) {
  test(`a replaced Socket.prototype.${method} sees a server's sockets`, async (t) => {
    const server = await serve(t, (_, response) => response.end(method === '_write' ? '' : Buffer.from('answer')));
    const { calls } = t.mock.method(net.Socket.prototype, method).mock;
    const mock = net.Socket.prototype[method].mock;
    assert.deepEqual(calls, []);
    assert.match(await exchange(server, LAST_REQUEST), /^HTTP\/1.1 200/);
    await once(server.close(), 'close');
    assert(mock.calls.some((call) => call.this.server === server));
  });
}

test("a socket counts a response's bytes from the first write, and keeps their place among its own", async (t) => {
  const lengths = [];
  const server = await serve(t, (request, response) => {
    response.writeHead(200, { 'Content-Length': 3 }).write('a');
    lengths.push(request.socket.writableLength - response._header.length);
    request.socket.write('b');
    response.end('c', () => lengths.push(request.socket.writableLength));
  });
  assert.match(await exchange(server, LAST_REQUEST), /\r\n\r\nabc$/);
  assert.deepEqual(lengths, [1, 0]);
});

test('a paused socket holds the next request back', async (t) => {
  const sockets = [];
  const server = await serve(t, ({ socket }, response) => {
    sockets.push(socket);
    response.end();
  });
  const client = net.connect(server.target);
  client.write('GET / HTTP/1.1\r\nHost: h\r\n\r\n');
  await once(client, 'data');
  sockets[0].pause();
  client.write(LAST_REQUEST);
  for (let turn = 0; turn < 20; turn++) await nextTurn();
  assert.equal(sockets.length, 1);
  sockets[0].resume();
  await once(client, 'close');
  assert.equal(sockets.length, 2);
});

for (const when of ['at once', 'later']) {
  test(`ws takes over from a request handler, ${when}`, async (t) => {
    const sockets = new WebSocketServer({ noServer: true });
    const server = await serve(t, async (request) => {
      if (when === 'later') await nextTurn();
      sockets.handleUpgrade(request, request.socket, Buffer.alloc(0), (peer) =>
        peer.on('message', (data) => peer.send(data)),
      );
    });
    const client = new WebSocket(`ws://127.0.0.1:${server.target.port}`);
    await once(client, 'open');
    for (const message of ['one', LAST_REQUEST, 'x'.repeat(300_000)]) {
      client.send(message);
      assert.equal(`${(await once(client, 'message'))[0]}`, message);
    }
    client.close();
    await once(client, 'close');
  });
}

const CARRIERS = {
  'a socket': (server) => net.connect(server.target),
  'a duplex': (server) => {
    const [near, far] = duplexPair();
    server.emit('connection', far);
    return near;
  },
};
const LARGE = 'x'.repeat(500_000);
const BODIES = {
  sized: [`Content-Length: ${LARGE.length}`, LARGE],
  chunked: ['Transfer-Encoding: chunked', `${LARGE.length.toString(16)}\r\n${LARGE}\r\n0\r\n\r\n`],
};

for (const [carrier, connect] of Object.entries(CARRIERS)) {
  for (const [framing, [field, body]] of Object.entries(BODIES)) {
    for (const isRead of [true, false]) {
      test(`an upgrade's late ${framing} body on ${carrier} is the request's, ${isRead ? 'read' : 'unread'}`, async (t) => {
        const server = await serve(t);
        const upgraded = once(server, 'upgrade');
        const client = connect(server);
        t.after(() => client.destroy());
        client.write(`POST / HTTP/1.1\r\nHost: h\r\nConnection: upgrade\r\nUpgrade: x\r\n${field}\r\n\r\n`);
        const [request, socket, head] = await upgraded;
        client.end(`${body}after`);
        const [received, rest] = await Promise.all([isRead ? text(request) : LARGE, text(socket)]);
        assert(received === LARGE);
        assert.equal(`${head}${rest}`, 'after');
        socket.destroy();
      });
    }
  }
}

test('a request that is declined an upgrade leaves the connection to HTTP', async (t) => {
  const server = await serve(t, ({ url }, response) => response.end(url));
  const headers = { Connection: 'keep-alive, upgrade', Upgrade: 'h2c' };
  const agent = new (require('node:http').Agent)({ keepAlive: true });
  t.after(() => agent.destroy());
  assert.equal((await fetchFrom(server, { agent, headers, path: '/a' })).body, '/a');
  const second = await fetchFrom(server, { agent, path: '/b' });
  assert.deepEqual([second.body, second.req.reusedSocket], ['/b', true]);
});
