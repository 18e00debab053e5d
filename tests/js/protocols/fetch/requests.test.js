const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const zlib = require('node:zlib');
const { failure, fetchText, serve, serveRaw } = require('../../support/fetch');

const describeRequest = async (request, response) =>
  response.end(JSON.stringify({ method: request.method, ...request.headers, body: await text(request) }));
const ask = async (...args) => (await fetch(...args)).json();

test('received headers read the same one by one and as a whole', async (t) => {
  const fields = 'X-A: 1\r\nETag:\r\nx-a: 2\r\nSet-Cookie: a\r\nset-cookie: b\r\nContent-Length: 0';
  const { headers } = await fetch(
    (await serveRaw(t, (socket) => socket.end(`HTTP/1.1 200 OK\r\n${fields}\r\n\r\n`))).url,
  );
  const read = () => ['x-A', 'etag', 'set-cookie', 'x-b'].map((name) => headers.get(name));
  assert.deepEqual(read(), ['1, 2', '', 'a, b', null]);
  assert.deepEqual(new Headers(headers).getSetCookie(), ['a', 'b']);
  assert.deepEqual([...headers.keys()], ['content-length', 'etag', 'set-cookie', 'set-cookie', 'x-a']);
  assert.deepEqual(read(), ['1, 2', '', 'a, b', null]);
  assert.throws(() => headers.set('a', 'b'), { message: 'immutable' });
});

test('a body goes with its length if that is known, and in chunks if not', async (t) => {
  const { url } = await serve(t, describeRequest);
  async function send(body, headers) {
    const got = await ask(url, { method: 'POST', body, headers, duplex: 'half' });
    return [got['content-length'] ?? got['transfer-encoding'], got.body, got.a];
  }
  assert.deepEqual(await send('é'), ['2', 'é', undefined]);
  assert.deepEqual(await send('é', { a: 'é' }), ['2', 'é', 'é']);
  assert.deepEqual(await send(new Blob(['a', 'b'])), ['2', 'ab', undefined]);
  assert.deepEqual(await send(new Blob(['ab']).stream()), ['chunked', 'ab', undefined]);
  assert.deepEqual(await send(new Blob([]).stream()), ['0', '', undefined]);
  assert.deepEqual(await send(new Blob(['ab']).stream(), { 'content-length': 2 }), ['2', 'ab', undefined]);
  const mismatch = failure('fetch failed', 'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH');
  for (const length of [1, 3]) {
    for (const body of ['ab', new Blob(['ab']).stream()])
      await assert.rejects(send(body, { 'content-length': length }), mismatch);
  }
  await assert.rejects(send('a', { 'transfer-encoding': 'chunked' }), failure('fetch failed', 'UND_ERR_INVALID_ARG'));
});

test('neither direction runs ahead of its reader', async (t) => {
  const [block, blocks] = [new Uint8Array(1 << 20), 96];
  let made = 0;
  const body = new ReadableStream({ pull: (source) => (made++ < blocks ? source.enqueue(block) : source.close()) });
  const { url } = await serve(t, (request, response) => request.pipe(response));
  const response = await fetch(url, { method: 'POST', body, duplex: 'half' });
  await sleep(200);
  assert(made < blocks);
  let size = 0;
  for await (const chunk of response.body) size += chunk.length;
  assert.equal(size, blocks * block.length);
});

test('credentials follow a redirect only within their origin', async (t) => {
  const handler = (request, response) => {
    const query = new URL(request.url, 'http://a').searchParams;
    if (!query.has('to')) return describeRequest(request, response);
    response.writeHead(Number(query.get('status')), { location: query.get('to') }).end();
  };
  const [here, there] = [await serve(t, handler), await serve(t, handler)];
  const via = (server, status, to) => `${server.url}?${new URLSearchParams({ status, to })}`;
  const headers = { Authorization: 'a', Cookie: 'c', 'Proxy-Authorization': 'p', other: 'o' };
  async function follow(url, body = 'b') {
    const got = await ask(url, { method: 'POST', body, headers, duplex: 'half' });
    return [got.method, got.body, got.authorization, got.cookie, got['proxy-authorization'], got.other].join('|');
  }
  assert.equal(await follow(via(here, 307, '/')), 'POST|b|a|c|p|o');
  assert.equal(await follow(via(here, 302, '/')), 'GET||a|c|p|o');
  assert.equal(await follow(via(here, 308, there.url)), 'POST|b||||o');
  assert.equal(await follow(via(here, 307, via(there, 303, here.url))), 'GET|||||o');
  await assert.rejects(follow(via(here, 307, '/'), new Blob(['a']).stream()), { message: 'fetch failed' });
  await assert.rejects(follow(via(here, 302, 'data:,a')), { message: 'fetch failed' });
  await assert.rejects(follow(via(here, 302, '')), failure('fetch failed', 'redirect count exceeded'));
  await assert.rejects(
    fetch(via(here, 302, '/'), { redirect: 'error' }),
    failure('fetch failed', 'unexpected redirect'),
  );
  assert.equal((await fetch(via(here, 302, '/'), { redirect: 'manual' })).headers.get('location'), '/');
});

test('bodies are decoded, whole or streamed, small or large', async (t) => {
  const codings = [
    ['gzip', zlib.gzipSync],
    ['gzip', (data) => Buffer.concat([zlib.gzipSync(data.subarray(0, 1)), zlib.gzipSync(data.subarray(1))])],
    ['deflate', zlib.deflateSync],
    ['deflate', zlib.deflateRawSync],
    ['zstd', zlib.zstdCompressSync],
    ['GZIP, br', (data) => zlib.brotliCompressSync(zlib.gzipSync(data))],
    ['gzip, unknown', (data) => data],
  ];
  let answer;
  const { url } = await serve(t, (_request, response) =>
    response.setHeader('content-encoding', answer[0]).end(answer[1]),
  );
  for (const data of [Buffer.from('ab'), Buffer.alloc(3 << 20, 'abcdefg')]) {
    for (const [coding, encode] of codings) {
      answer = [coding, encode(data)];
      assert(data.equals(await (await fetch(url)).bytes()), coding);
      assert(data.equals(await buffer((await fetch(url)).body)), coding);
    }
  }
  answer = ['gzip', 'not gzip'];
  await assert.rejects(fetchText(url), failure('terminated', 'Z_DATA_ERROR'));
});

test('a compressed body that only a close ends must be whole', async (t) => {
  const head = Buffer.from('HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n');
  const packed = zlib.gzipSync('some text');
  const get = async (body) => fetchText((await serveRaw(t, (socket) => socket.end(Buffer.concat([head, body])))).url);
  assert.equal(await get(packed), 'some text');
  await assert.rejects(get(packed.subarray(0, 15)), failure('terminated', 'Z_BUF_ERROR'));
});

test('a zstd body must be whole, whatever its Content-Length says', async (t) => {
  let body = zlib.zstdCompressSync('some text').subarray(0, -3);
  const { url } = await serve(t, (_request, response) => response.setHeader('content-encoding', 'zstd').end(body));
  await assert.rejects(fetchText(url), failure('terminated', 'Z_BUF_ERROR'));
  body = '';
  assert.equal(await fetchText(url), '');
});

test('a server that cancels the web stream of a request can still answer', async (t) => {
  const { url } = await serve(t, async (request, response) => {
    await Readable.toWeb(request).cancel();
    response.writeHead(413).end('too large');
  });
  const body = new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(1)) });
  assert.equal(await fetchText(url, { method: 'POST', body, duplex: 'half' }), 'too large');
});

test('integrity is checked with the strongest algorithm', async (t) => {
  const { url } = await serve(t, (_request, response) => response.end('abc'));
  const digest = (name) => `${name}-${createHash(name).update('abc').digest('base64')}`;
  assert.equal(await fetchText(url, { integrity: `sha256-wrong ${digest('sha512')}` }), 'abc');
  await assert.rejects(
    fetch(url, { integrity: `${digest('sha256')} sha512-wrong` }),
    failure('fetch failed', 'integrity mismatch'),
  );
});

test('an abort reaches a request at each stage, and closes its connection', async (t) => {
  const seen = [];
  const server = await serve(t, ({ url }, response) => {
    seen.push(url);
    if (url === '/whole') response.end('a');
    if (url === '/begun') response.write('a');
  });
  const isReason = (reason) => reason === 'why';
  function start(path, init) {
    const controller = new AbortController();
    return [fetch(server.url + path, { ...init, signal: controller.signal }), () => controller.abort('why')];
  }
  for (const read of [(r) => r.text(), (r) => r.body.getReader().read(), (r) => r.clone().text()]) {
    const [arrived, abort] = start('whole');
    const response = await arrived;
    abort();
    await assert.rejects(read(response), isReason);
  }
  const [unsent, abortUnsent] = start('unsent', { method: 'POST', body: 'a' });
  abortUnsent();
  await assert.rejects(unsent, isReason);

  for (const path of ['waiting', 'begun']) {
    const [pending, abort] = start(path);
    const [, response] = await once(server, 'request');
    const outcome = path === 'begun' ? (await pending).text() : pending;
    abort();
    await Promise.all([assert.rejects(outcome, isReason), once(response, 'close')]);
  }
  assert(!seen.includes('/unsent'));

  const cancelled = Promise.withResolvers();
  const [uploading, abort] = start('', {
    method: 'PUT',
    body: new ReadableStream({ cancel: cancelled.resolve }),
    duplex: 'half',
  });
  await sleep(20);
  abort();
  await assert.rejects(uploading, isReason);
  assert.equal(await cancelled.promise, 'why');
});

test('large bodies arrive whole, whatever length was promised, and leave their clones alone', async (t) => {
  const data = Buffer.alloc(1 << 20, 'abcdefg');
  const { url } = await serve(t, async (request, response) => response.end(await buffer(request)));
  const request = new Request(url, { method: 'POST', body: data });
  const before = request.clone();
  assert.equal(request.body.locked, false);
  const after = request.clone();
  assert(data.equals(await (await fetch(request)).bytes()));
  assert.equal(await fetchText(before), `${data}`);
  assert(data.equals(await after.bytes()));

  for (const promised of [data.length - 1, data.length + 1]) {
    async function dispatch(_options, handler) {
      const controller = { pause() {}, resume() {} };
      handler.onResponseStart(controller, 200, { 'content-length': `${promised}` });
      await sleep(1);
      for (const half of [data.subarray(0, 1 << 19), data.subarray(1 << 19)]) handler.onResponseData(controller, half);
      handler.onResponseEnd(controller);
    }
    assert(data.equals(await (await fetch(url, { dispatcher: { dispatch } })).bytes()));
  }
});

test('in the mode "same-origin", a redirect cannot leave the origin', async (t) => {
  const other = await serve(t, describeRequest);
  const { url } = await serve(t, (request, response) => {
    if (request.url === '/end') return response.end('arrived');
    response.writeHead(307, { location: request.url === '/away' ? other.url : '/end' }).end();
  });
  assert.equal(await fetchText(url, { mode: 'same-origin' }), 'arrived');
  await assert.rejects(
    fetch(`${url}away`, { mode: 'same-origin' }),
    failure('fetch failed', 'request mode cannot be "same-origin"'),
  );
  assert.equal(other.accepted, 0);
});

test('a read with a minimum gets the rest of a body, however short', async (t) => {
  const { url } = await serve(t, (_, response) => response.end('abcdefg'));
  const bodies = [
    await fetch(url),
    (await fetch(url)).clone(),
    new Response('abcdefg'),
    new Response(new Blob(['abcdefg'])),
  ];
  for (const { body } of bodies) {
    const reader = body.getReader({ mode: 'byob' });
    for (const expected of [
      ['abcd', false],
      ['efg', true],
      ['', true],
    ]) {
      const { value, done } = await reader.read(new Uint8Array(4), { min: 4 });
      assert.deepEqual([Buffer.from(value).toString(), done], expected);
    }
    await reader.closed;
  }
  const torn = new Response('abc').body.getReader({ mode: 'byob' });
  await assert.rejects(torn.read(new Uint16Array(2), { min: 2 }), { code: 'ERR_INVALID_STATE' });
});

test('an abort spares a clone once the body has been read', async (t) => {
  const { url } = await serve(t, (_, response) => response.end('whole'));
  async function cloneAfterAbort(read) {
    const controller = new AbortController();
    const response = await fetch(url, { signal: controller.signal });
    const clone = response.clone();
    await read(response);
    controller.abort();
    return clone;
  }
  assert.equal(await (await cloneAfterAbort((response) => response.text())).text(), 'whole');
  assert.equal(await text((await cloneAfterAbort((response) => text(response.body))).body), 'whole');
  await assert.rejects((await cloneAfterAbort(() => {})).text(), { name: 'AbortError' });
});
