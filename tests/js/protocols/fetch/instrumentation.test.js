const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { failure, fetchText, serve } = require('../../support/fetch');

function listen(t, name, subscriber) {
  subscribe(`undici:${name}`, subscriber);
  t.after(() => unsubscribe(`undici:${name}`, subscriber));
}

test('tracers see each request in its own context, and add headers to it', async (t) => {
  const server = await serve(t, ({ headers }, response) => response.setHeader('x-trace', headers.trace).end('a'));
  const storage = new AsyncLocalStorage();
  const log = [];
  listen(t, 'request:create', ({ request }) => request.addHeader('trace', storage.getStore()));
  const steps = ['client:sendHeaders', 'request:bodySent', 'request:headers', 'request:trailers'];
  for (const step of steps) listen(t, step, ({ request }) => log.push(`${step} ${request.path} ${storage.getStore()}`));
  listen(t, 'request:headers', ({ response }) => log.push(response.headers.slice(0, 2).join()));
  for (const name of ['one', 'two']) {
    await storage.run(name, () => fetchText(server.url + name));
    const [sending, sent, answered, ended] = steps.map((step) => `${step} /${name} ${name}`);
    assert.deepEqual(log.splice(0), [sending, sent, answered, `x-trace,${name}`, ended]);
  }
  assert.equal(server.accepted, 1);
});

test('a tracer sees the type and length of a body', async (t) => {
  const { url } = await serve(t, (_request, response) => response.end());
  const heard = [];
  listen(t, 'request:create', ({ request }) => heard.push(request.contentType, request.contentLength));
  await fetchText(url);
  await fetchText(url, { method: 'POST', body: '{}', headers: { 'Content-Type': 'application/json' } });
  assert.deepEqual(heard, [null, null, 'application/json', 2]);
});

test('a tracer hears of a failure, and cannot break a head', async (t) => {
  const server = await serve(t, (request) => request.socket.end());
  const heard = [];
  listen(t, 'request:create', ({ request }) => assert.throws(() => request.addHeader('a', 'b\r\nc: d')));
  listen(t, 'request:error', ({ request, error }) => heard.push(request.origin, error.code));
  await assert.rejects(fetch(server.url));
  assert.deepEqual(heard, [server.url.slice(0, -1), 'UND_ERR_SOCKET']);
});

test('timings are kept while there is room, and observed when there is none', async (t) => {
  const { url } = await serve(t, (_request, response) => response.end('abc'));
  performance.clearResourceTimings();
  await fetchText(url);
  const [entry] = performance.getEntriesByType('resource');
  assert.deepEqual(
    [entry.name, entry.initiatorType, entry.decodedBodySize, entry.responseStatus],
    [url, 'fetch', 3, 200],
  );
  performance.setResourceTimingBufferSize(0);
  await Promise.all([once(performance, 'resourcetimingbufferfull'), fetchText(url)]);
  const observed = Promise.withResolvers();
  const observer = new PerformanceObserver(observed.resolve);
  observer.observe({ type: 'resource' });
  await fetchText(url);
  assert.equal((await observed.promise).getEntries()[0].name, url);
  observer.disconnect();
});

test("the environment's proxy is used, but for the hosts in NO_PROXY", async (t) => {
  const origin = await serve(t, (_request, response) => response.end('direct'));
  const proxy = await serve(t, ({ url, headers }, response) =>
    response.end(`${url} ${headers['proxy-authorization']}`),
  );
  proxy.on('connect', (_request, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  t.after(http.setGlobalProxyFromEnv({ http_proxy: proxy.url.replace('//', '//a:b@'), no_proxy: 'x.test 127.0.0.1' }));
  const named = `http://localhost:${origin.target.port}/`;
  assert.equal(await fetchText(origin.url), 'direct');
  assert.equal(await fetchText(named), `${named} Basic ${btoa('a:b')}`);
  await assert.rejects(fetch(named.replace('http', 'https')), failure('fetch failed', 'ERR_PROXY_TUNNEL'));
});

test("undici's dispatchers are obeyed, for one call or for all", async (t) => {
  const { Agent, MockAgent, getGlobalDispatcher, setGlobalDispatcher } = require('undici');
  const server = await serve(t, async (request, response) => {
    if (request.url !== '/silent') response.end(`real ${await text(request)}`);
  });
  const mock = new MockAgent();
  const intercepted = mock.get(server.url.slice(0, -1)).intercept({ path: '/', method: 'POST', body: 'a' });
  intercepted.reply(200, 'mock').times(2);
  const post = (body, dispatcher) => fetchText(server.url, { method: 'POST', body, dispatcher, duplex: 'half' });
  assert.deepEqual([await post('a', mock), await post('a')], ['mock', 'real a']);

  const previous = getGlobalDispatcher();
  setGlobalDispatcher(mock);
  assert.equal(await post('a'), 'mock');
  setGlobalDispatcher(previous);
  assert.deepEqual([await post('a'), server.accepted], ['real a', 1]);

  const agent = new Agent({ headersTimeout: 500 });
  t.after(() => agent.destroy());
  const large = 'é'.repeat(1 << 20);
  assert((await post(new Blob([large]).stream(), agent)) === `real ${large}`);
  await assert.rejects(
    fetch(`${server.url}silent`, { dispatcher: agent }),
    failure('fetch failed', 'UND_ERR_HEADERS_TIMEOUT'),
  );
});

test('the constructor of the default dispatcher makes another', async (t) => {
  const { url } = await serve(t, (_request, response) => response.end('a'));
  await fetchText(url);
  const dispatcher = new globalThis[Symbol.for('undici.globalDispatcher.2')].constructor({ bodyTimeout: 0 });
  assert.equal(await fetchText(url, { dispatcher }), 'a');
  await dispatcher.close();
});

test('a tracer may keep the chunks that it is shown', async (t) => {
  const { url } = await serve(t, async (request, response) => response.end(await text(request)));
  const kept = { Sent: [], Received: [] };
  for (const way in kept) listen(t, `request:bodyChunk${way}`, ({ chunk }) => kept[way].push(chunk));
  const body = Buffer.alloc(1 << 20, 'abc');
  await fetchText(url, { method: 'POST', body });
  for (const way in kept) assert(body.equals(Buffer.concat(kept[way])));
});
