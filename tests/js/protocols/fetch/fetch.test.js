const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { WebSocketServer } = require('ws');
const { serve } = require('../../support/http.js');

const urlOf = (server, scheme = 'http') => `${scheme}://127.0.0.1:${server.target.port}/`;

test('fetch posts a form, follows a redirect and unpacks the answer', async (t) => {
  const server = await serve(t, async (request, response) => {
    if (request.url === '/') return response.writeHead(307, { Location: '/form' }).end();
    const form = await new Response(Readable.toWeb(request), { headers: request.headers }).formData();
    response
      .setHeader('Content-Encoding', 'gzip')
      .end(zlib.gzipSync(`${form.get('file').name} ${await form.get('file').text()}`));
  });
  const body = new FormData();
  body.set('file', new File(['größe'], 'a.txt'));
  const response = await fetch(urlOf(server), { method: 'POST', body });
  assert.deepEqual([response.redirected, await response.text()], [true, 'a.txt größe']);
});

test('fetch names itself as it does on Node', async (t) => {
  const server = await serve(t, (request, response) => response.end(request.headers['user-agent']));
  assert.equal(await (await fetch(urlOf(server))).text(), 'node');
});

test('a signal aborts fetch', async (t) => {
  const server = await serve(t, () => {});
  await assert.rejects(fetch(urlOf(server), { signal: AbortSignal.timeout(20) }), { name: 'TimeoutError' });
});

test('WebSocket talks to ws', async (t) => {
  const server = await serve(t);
  new WebSocketServer({ server }).on('connection', (peer) => peer.on('message', (data) => peer.send(`${data}!`)));
  const socket = new WebSocket(urlOf(server, 'ws'));
  await once(socket, 'open');
  socket.send('hello');
  assert.equal((await once(socket, 'message'))[0].data, 'hello!');
  socket.close(1000);
  assert.equal((await once(socket, 'close'))[0].code, 1000);
});

test('there is no global that marks a browser', () => {
  assert.deepEqual(
    ['self', 'window', 'postMessage', 'document'].filter((name) => name in globalThis),
    [],
  );
});

test('bundling leaves the names of the globals as they are', () => {
  const names = ['CloseEvent', 'ErrorEvent', 'FormData', 'fetch', 'Headers', 'Request', 'Response', 'WebSocket'];
  for (const name of names) assert.equal(globalThis[name].name, name);
});
