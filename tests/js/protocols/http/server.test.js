const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { exchange, fetchFrom, serve } = require('../../support/http.js');

const get = (path, extra = '') => `GET ${path} HTTP/1.1\r\nHost: h\r\n${extra}\r\n`;
const CLOSE = 'Connection: close\r\n';
const KEEP = 'Connection: keep-alive\r\nKeep-Alive: timeout=65\r\n';
const OK = 'HTTP/1.1 200 OK\r\n';
const echoUrl = (request, response) => response.end(request.url);

test('pipelined responses leave in order, whenever they are ready', async (t) => {
  const server = await serve(t, (request, response) =>
    setTimeout(echoUrl, request.url === '/a' ? 20 : 0, request, response),
  );
  assert.equal(
    await exchange(server, get('/a') + get('/b') + get('/c', CLOSE)),
    `${OK}${KEEP}Content-Length: 2\r\n\r\n/a${OK}${KEEP}Content-Length: 2\r\n\r\n/b${OK}${CLOSE}Content-Length: 2\r\n\r\n/c`,
  );
});

test('a long pipeline of slow requests is served whole, a bounded number at a time', async (t) => {
  let open = 0;
  let most = 0;
  const server = await serve(t, (request, response) => {
    most = Math.max(most, ++open);
    response.on('finish', () => open--);
    setTimeout(echoUrl, 1, request, response);
  });
  const paths = Array.from({ length: 1000 }, (_, i) => `/p${i}`);
  const answer = await exchange(server, paths.map((path, i) => get(path, i === 999 ? CLOSE : '')).join(''));
  assert.deepEqual(answer.match(/\/p\d+/g), paths);
  assert.equal(most, 129);
});

test('chunked bodies and trailers go both ways, counted in bytes', async (t) => {
  const server = await serve(t, async (request, response) => {
    response.write(await text(request));
    response.addTrailers({ Seen: request.trailers.sum });
    response.end('é');
  });
  const request = `POST / HTTP/1.1\r\nHost: h\r\n${CLOSE}Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n2;x\r\nbc\r\n0\r\nSum: 9\r\n\r\n`;
  assert.equal(
    await exchange(server, request),
    `${OK}${CLOSE}Transfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n2\r\né\r\n0\r\nSeen: 9\r\n\r\n`,
  );
});

test('HEAD and 204 have no body, and HTTP/1.0 ends with the connection', async (t) => {
  const server = await serve(t, (request, response) => response.writeHead(Number(request.url.slice(1))).end('body'));
  assert.equal(await exchange(server, `HEAD /200 HTTP/1.1\r\nHost: h\r\n${CLOSE}\r\n`), `${OK}${CLOSE}\r\n`);
  assert.equal(await exchange(server, get('/204', CLOSE)), `HTTP/1.1 204 No Content\r\n${CLOSE}\r\n`);
  assert.equal(await exchange(server, 'GET /200 HTTP/1.0\r\n\r\n'), `${OK}${CLOSE}\r\nbody`);
});

test('bad requests are refused, nothing behind them is served, and the server goes on', async (t) => {
  const seen = [];
  const server = await serve(t, (request, response) => response.end(`${seen.push(request.url)}`));
  assert.equal(
    await exchange(server, get('/', 'A : b\r\n') + get('/behind')),
    `HTTP/1.1 400 Bad Request\r\n${CLOSE}\r\n`,
  );
  assert.equal(
    await exchange(server, get('/', `A: ${'x'.repeat(17_000)}\r\n`)),
    `HTTP/1.1 431 Request Header Fields Too Large\r\n${CLOSE}\r\n`,
  );
  assert.match(await exchange(server, 'GET / HTTP/1.1\r\n\r\n'), /^HTTP\/1.1 400 /);
  await fetchFrom(server, { path: '/good' });
  assert.deepEqual(seen, ['/good']);
});

test('a head that never ends, or never starts, gets 408', async (t) => {
  const server = await serve(t, echoUrl, { headersTimeout: 30, connectionsCheckingInterval: 10 });
  for (const sent of ['GET / HTTP/1.1\r\nHo', '']) {
    assert.equal(await exchange(server, sent), `HTTP/1.1 408 Request Timeout\r\n${CLOSE}\r\n`);
  }
});

test('an idle connection is closed after keepAliveTimeout, and a busy one is not', async (t) => {
  const slowSecond = (request, response) => setTimeout(echoUrl, request.url === '/2' ? 80 : 0, request, response);
  const server = await serve(t, slowSecond, { keepAliveTimeout: 20, keepAliveTimeoutBuffer: 0 });
  assert.match(await exchange(server, get('/1') + get('/2')), /\/1HTTP.*\/2$/s);
});

test('100-continue is answered before the body is sent', async (t) => {
  const server = await serve(t, (request, response) => request.pipe(response));
  const request = http.request({ ...server.target, method: 'PUT', agent: false, headers: { Expect: '100-continue' } });
  await once(request, 'continue');
  assert.equal(await text((await once(request.end('body'), 'response'))[0]), 'body');
  assert.equal((await fetchFrom(server, { headers: { Expect: 'magic' } })).statusCode, 417);
});

test('an upgrade gets the socket and the bytes behind the head', async (t) => {
  const server = await serve(t, echoUrl);
  server.on('upgrade', (request, socket, head) => socket.end(`${request.headers.upgrade}:${head}`));
  assert.match(
    await exchange(server, `${get('/')}${get('/', 'Connection: upgrade\r\nUpgrade: chat\r\n')}early`),
    /\/chat:early$/,
  );
});

test('a client that does not read holds the writer back, and then gets every byte', async (t) => {
  const chunk = Buffer.alloc(1 << 20, 'x');
  let written = 0;
  const server = await serve(t, async (_request, response) => {
    while (written++ < 64) if (!response.write(chunk)) await once(response, 'drain');
    response.end();
  });
  const [response] = await once(http.get({ ...server.target, agent: false }), 'response');
  await sleep(50);
  assert(written < 40, `${written} MiB were taken`);
  assert.equal(await response.reduce((size, part) => size + part.length, 0), 64 << 20);
});

test('a handler that does not read holds the upload back, and then gets every byte', async (t) => {
  const server = await serve(t, async (request, response) => {
    await sleep(50);
    const held = request.readableLength;
    response.end(`${held <= 256 * 1024} ${await request.reduce((size, part) => size + part.length, 0)}`);
  });
  assert.equal((await fetchFrom(server, { method: 'POST' }, Buffer.alloc(32 << 20))).body, `true ${32 << 20}`);
});

test('socket writes and the response share one queue', async (t) => {
  const server = await serve(t, (request, response) => {
    response.writeHead(200, { 'Content-Length': 3 }).write('a');
    request.socket.write('b');
    response.end('c');
  });
  assert.equal((await fetchFrom(server)).body, 'abc');
});

test('a client that leaves aborts the request and closes the response', async (t) => {
  const server = await serve(t, () => {});
  const socket = net.connect(server.target);
  socket.write(get('/'));
  const [request, response] = await once(server, 'request');
  const { signal } = request;
  socket.destroy();
  await once(response, 'close');
  assert.deepEqual([request.aborted, signal.aborted, response.writableFinished], [true, true, false]);
});

test('after close(), a response in flight says Connection: close and ends its connection', async (t) => {
  const server = await serve(t, () => {});
  const answer = exchange(server, get('/'));
  const [, response] = await once(server, 'request');
  const closed = once(server.close(), 'close');
  response.end();
  assert.equal(await answer, `${OK}${CLOSE}Content-Length: 0\r\n\r\n`);
  await closed;
});

test("close() calls the server's own closeIdleConnections()", (t) => {
  const secure = require('node:http2').createSecureServer({ allowHTTP1: true });
  for (const server of [http.createServer(), require('node:https').createServer(), secure]) {
    const { mock } = t.mock.method(server, 'closeIdleConnections');
    server.close();
    assert.equal(mock.callCount(), 1);
  }
});

test('any duplex can be a connection', async () => {
  const [client, served] = duplexPair();
  http.createServer(echoUrl).emit('connection', served);
  client.write(get('/through', CLOSE));
  assert.match(await text(client), /\r\n\r\n\/through$/);
});

test('a request does not inherit the async context of the one before it', async (t) => {
  const storage = new AsyncLocalStorage();
  const server = await serve(t, (request, response) => {
    const inherited = storage.getStore();
    storage.enterWith(request.url);
    response.end(`<${inherited} ${request.socket.remoteAddress}>`);
  });
  assert.deepEqual(
    (await exchange(server, get('/1') + get('/2', CLOSE))).match(/<.*?>/g),
    Array(2).fill('<undefined 127.0.0.1>'),
  );
});

test('repeated headers are merged by name', async (t) => {
  const server = await serve(t, ({ headers, headersDistinct }, response) =>
    response.end(JSON.stringify([headers, headersDistinct.x])),
  );
  const answer = await exchange(
    server,
    get('/', `X: 1\r\nx: 2\r\nCookie: a\r\nCookie: b\r\nSet-Cookie: s\r\nHOST: other\r\n${CLOSE}`),
  );
  assert.deepEqual(JSON.parse(answer.split('\r\n\r\n')[1]), [
    { host: 'h', x: '1, 2', cookie: 'a; b', 'set-cookie': ['s'], connection: 'close' },
    ['1', '2'],
  ]);
});

test('CR or LF cannot be put in a head', () => {
  const response = () => new http.ServerResponse({ method: 'GET' });
  assert.throws(() => response().setHeader('A', 'b\r\nC: d'), { code: 'ERR_INVALID_CHAR' });
  assert.throws(() => response().setHeader('A\n', 'b'), { code: 'ERR_INVALID_HTTP_TOKEN' });
  assert.throws(() => response().writeHead(200, 'OK\r\nC: d'), { code: 'ERR_INVALID_CHAR' });
  assert.throws(() => response().writeEarlyHints({ link: '</a>', b: '\n' }), { code: 'ERR_INVALID_CHAR' });
  const values = ['fine'];
  const changed = response().setHeader('A', values);
  values.push('\r\nC: d');
  assert.throws(() => changed.writeHead(200), { code: 'ERR_INVALID_CHAR' });
  assert.throws(() => http.request({ host: '127.0.0.1', path: '/a\r\nB: c' }), { code: 'ERR_UNESCAPED_CHARACTERS' });
});

test('messages look the same before and after a server has seen their prototypes replaced', async (t) => {
  const seen = [];
  const describe = (message) => [Object.getPrototypeOf(message), Reflect.ownKeys(message), `${message}`];
  const server = await serve(t, (request, response) => {
    seen.push([request, response].map(describe));
    Object.setPrototypeOf(response, Object.create(http.ServerResponse.prototype)).end();
  });
  await exchange(server, get('/').repeat(200) + get('/', CLOSE));
  assert.deepEqual(seen[200], seen[0]);
  assert.equal(seen[200][1][0], http.ServerResponse.prototype);
});

test('a request with more than maxHeadersCount fields gets 431, and is not served without them', async (t) => {
  const server = Object.assign(await serve(t, echoUrl), { maxHeadersCount: 3 });
  assert.match(await exchange(server, get('/fits', `A: 1\r\n${CLOSE}`)), /\/fits$/);
  assert.match(await exchange(server, get('/', `A: 1\r\nB: 2\r\nC: 3\r\n`) + get('/behind')), /^HTTP\/1.1 431 [^/]*$/);
});

test("a 'finish' listener is in time for the request's 'end' and 'close'", async (t) => {
  const seen = Promise.withResolvers();
  const server = await serve(t, (request, response) => {
    response.end().on('finish', () => seen.resolve(Promise.all([once(request, 'end'), once(request, 'close')])));
  });
  await fetchFrom(server);
  assert.deepEqual(await seen.promise, [[], []]);
});
