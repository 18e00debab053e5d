// Hono on its Node adapter, with the global fetch as the client: web standards end to end.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { setCookie } from 'hono/cookie';
import { etag } from 'hono/etag';
import { jwt, sign } from 'hono/jwt';
import { streamSSE } from 'hono/streaming';

const secret = 'a secret for this scenario only!';
const clientLeft = Promise.withResolvers();
const app = new Hono();
app.get('/books/:id', etag(), (c) => c.json({ id: c.req.param('id'), q: c.req.query('q') }));
app.get('/large', compress(), (c) => c.text('lorem ipsum '.repeat(10_000)));
app.get('/old', (c) => c.redirect('/books/1?q=moved'));
app.get('/me', jwt({ secret, alg: 'HS256' }), (c) => c.text(c.get('jwtPayload').sub));
app.get('/login', async (c) => {
  setCookie(c, 'a', '1');
  setCookie(c, 'b', '2');
  return c.text(await sign({ sub: 'ada' }, secret, 'HS256'));
});
app.post('/form', async (c) => {
  const { note, file } = await c.req.parseBody();
  return c.json({ note, name: file.name, text: await file.text() });
});
app.post('/shout', (c) =>
  c.body(
    c.req.raw.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new TransformStream({ transform: (text, out) => out.enqueue(text.toUpperCase()) }))
      .pipeThrough(new TextEncoderStream()),
  ),
);
app.get('/events', (c) =>
  streamSSE(c, async (stream) => {
    stream.onAbort(clientLeft.resolve);
    await stream.writeSSE({ event: 'tick', data: '1' });
    await clientLeft.promise;
  }),
);

const server = serve({ fetch: app.fetch, port: 0, hostname: '127.0.0.1' });
await once(server, 'listening');
const base = `http://127.0.0.1:${server.address().port}`;
const call = (path, init) => fetch(base + path, init);

const book = await call('/books/7?q=a+b%26c');
assert.deepEqual(await book.json(), { id: '7', q: 'a b&c' });
assert.equal(
  (await call('/books/7?q=a+b%26c', { headers: { 'if-none-match': book.headers.get('etag') } })).status,
  304,
);
const moved = await call('/old');
assert.deepEqual([moved.redirected, moved.url, (await moved.json()).q], [true, `${base}/books/1?q=moved`, 'moved']);
const large = await call('/large');
assert.equal(large.headers.get('content-encoding'), 'gzip');
assert.equal(await large.text(), 'lorem ipsum '.repeat(10_000));

const login = await call('/login');
assert.deepEqual(login.headers.getSetCookie(), ['a=1; Path=/', 'b=2; Path=/']);
assert.equal(await (await call('/me', { headers: { authorization: `Bearer ${await login.text()}` } })).text(), 'ada');
const anonymous = await call('/me');
assert.deepEqual([anonymous.status, await anonymous.text()], [401, 'Unauthorized']);

const form = new FormData();
form.set('note', 'naïve');
form.set('file', new File(['a,b'], 'data.csv', { type: 'text/csv' }));
assert.deepEqual(await (await call('/form', { method: 'POST', body: form })).json(), {
  note: 'naïve',
  name: 'data.csv',
  text: 'a,b',
});

// A streamed request body, cut in the middle of a character.
const bytes = new TextEncoder().encode('café au lait');
const body = ReadableStream.from([bytes.slice(0, 4), bytes.slice(4)]);
assert.equal(await (await call('/shout', { method: 'POST', body, duplex: 'half' })).text(), 'CAFÉ AU LAIT');

// The server notices when a client abandons an event stream.
const controller = new AbortController();
const reader = (await call('/events', { signal: controller.signal })).body.getReader();
assert.equal(new TextDecoder().decode((await reader.read()).value), 'event: tick\ndata: 1\n\n');
controller.abort();
await assert.rejects(reader.read(), { name: 'AbortError' });
await clientLeft.promise;

server.close();
server.closeAllConnections();
await once(server, 'close');
console.log('ok hono');
