const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { fetchFrom, serve } = require('../../support/http.js');

async function serveRaw(t, onRequest) {
  const server = net.createServer((socket) => socket.on('error', () => {}).on('data', () => onRequest(socket)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return { target: { host: '127.0.0.1', port: server.address().port } };
}

function keepAliveAgent(t, options) {
  const agent = new http.Agent({ keepAlive: true, ...options });
  t.after(() => agent.destroy());
  return agent;
}

test('queued requests share the sockets that the agent allows, each in its own async context', async (t) => {
  const server = await serve(t, (request, response) => response.end(`${request.socket.remotePort}`));
  const agent = keepAliveAgent(t, { maxSockets: 2 });
  const storage = new AsyncLocalStorage();
  const ask = () =>
    new Promise((resolve) =>
      http.get({ ...server.target, agent }, (response) =>
        response.on('data', (port) => resolve([storage.getStore(), `${port}`])),
      ),
    );
  const answers = await Promise.all([0, 1, 2, 3, 4, 5].map((number) => storage.run(number, ask)));
  assert.deepEqual(
    answers.map(([number]) => number),
    [0, 1, 2, 3, 4, 5],
  );
  assert.equal(new Set(answers.map(([, port]) => port)).size, 2);
});

test('a body may end with the connection, but not short of its length', async (t) => {
  const whole = await serveRaw(t, (socket) => socket.end('HTTP/1.1 200 OK\r\n\r\nall of it'));
  assert.equal((await fetchFrom(whole)).body, 'all of it');
  const short = await serveRaw(t, (socket) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nall'));
  await assert.rejects(fetchFrom(short), { code: 'ECONNRESET', message: 'aborted' });
});

test('no answer and a malformed answer are errors', async (t) => {
  await assert.rejects(fetchFrom(await serveRaw(t, (socket) => socket.end())), {
    code: 'ECONNRESET',
    message: 'socket hang up',
  });
  await assert.rejects(fetchFrom(await serveRaw(t, (socket) => socket.end('hello'))), { code: 'HPE_INVALID_CONSTANT' });
});

test('a response that nobody asked for is never given to the next request', async (t) => {
  const answer = (body) => `HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  const server = await serveRaw(t, (socket) => socket.write(answer('real') + answer('forged')));
  const agent = keepAliveAgent(t, { maxSockets: 1 });
  for (let i = 0; i < 3; i++) assert.equal((await fetchFrom(server, { agent })).body, 'real');
});

test('a signal aborts a request, and a timeout is reported', async (t) => {
  const server = await serve(t, () => {});
  await assert.rejects(fetchFrom(server, { signal: AbortSignal.timeout(10) }), { name: 'AbortError' });
  const request = http.get({ ...server.target, agent: false, timeout: 10 });
  await once(request, 'timeout');
  const [error] = await once(request.destroy(), 'error');
  assert.equal(error.code, 'ECONNRESET');
});

test('CONNECT hands over the socket', async (t) => {
  const server = await serve(t);
  server.on('connect', (request, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\n${request.url}`));
  const [response, socket, head] = await once(
    http.request({ ...server.target, method: 'CONNECT', path: 'a:1' }).end(),
    'connect',
  );
  assert.deepEqual([response.statusCode, `${head}${(await socket.toArray()).join('')}`], [200, 'a:1']);
});
