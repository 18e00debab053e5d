const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const tls = require('node:tls');
const { issue } = require('../../support/certificates');
const { failure, fetchText, serve, serveRaw } = require('../../support/fetch');
const { runScript, startScript } = require('../../support/script');

const ok = (body, fields = '') => `HTTP/1.1 200 OK\r\n${fields}Content-Length: ${body.length}\r\n\r\n${body}`;
const closed = failure('fetch failed', 'UND_ERR_SOCKET');

test('one connection serves requests in turn, read or not, and redirects', async (t) => {
  const server = await serve(t, ({ url }, response) =>
    url === '/away' ? response.writeHead(302, { location: '/' }).end('moved') : response.end('here'),
  );
  const unread = await fetch(server.url);
  assert.equal(await fetchText(`${server.url}away`, { method: 'POST', body: 'a' }), 'here');
  assert.deepEqual([await unread.text(), server.accepted], ['here', 1]);
});

test('a connection is not kept beyond what either side allows', async (t) => {
  const cases = [['Connection: close\r\n'], ['Keep-Alive: timeout=1\r\n'], ['', { method: 'HEAD' }]];
  for (const [fields, init] of [...cases, ['', { headers: { connection: 'close' } }]]) {
    const server = await serveRaw(t, (socket) => socket.write(ok('', fields)));
    await fetchText(server.url, init);
    await fetchText(server.url, init);
    assert.equal(server.sockets.length, 2);
  }
});

test('what follows a response is never the answer to the next request', async (t) => {
  for (const extra of [ok('forged'), 'HTTP/1.1 200 OK\r\nForged: ']) {
    const server = await serveRaw(t, (socket) => socket.write(ok('real') + extra));
    for (const _ of [1, 2, 3]) {
      const response = await fetch(server.url);
      assert.deepEqual([await response.text(), response.headers.has('forged')], ['real', false]);
    }
  }
});

test('an idempotent request is sent again once if its reused connection closes unanswered', async (t) => {
  async function secondRequest(init, onSecond) {
    const server = await serveRaw(t, (socket, n) => (n === 0 ? socket.write(ok('fine')) : onSecond(socket)));
    await fetchText(server.url);
    return fetchText(server.url, init);
  }
  const end = (socket) => socket.end();
  assert.equal(await secondRequest({}, end), 'fine');
  assert.equal(await secondRequest({ method: 'PUT', body: 'a' }, (socket) => socket.resetAndDestroy()), 'fine');
  await assert.rejects(secondRequest({ method: 'POST', body: 'a' }, end), closed);
  await assert.rejects(secondRequest({ method: 'PUT', body: new Blob(['a']).stream(), duplex: 'half' }, end), closed);
  for (const start of ['H', 'HTTP/1.1 103 Early Hints\r\n\r\n'])
    await assert.rejects(
      secondRequest({}, (socket) => socket.end(start)),
      closed,
    );

  let requests = 0;
  const server = await serveRaw(t, (socket) => (requests++ === 0 ? socket.write(ok('')) : socket.end()));
  await fetchText(server.url);
  await assert.rejects(fetch(server.url), closed);
  await assert.rejects(fetch(server.url), closed);
  assert.equal(requests, 4);
});

test('a body that is cut off fails, however it is read', async (t) => {
  const cuts = [
    (socket) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\na'),
    (socket) => socket.end('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n'),
    (socket) => socket.write('HTTP/1.1 200 OK\r\n\r\na', () => setTimeout(() => socket.resetAndDestroy(), 50)),
  ];
  const readers = [
    (r) => r.text(),
    (r) => buffer(r.body),
    (r) => r.clone().bytes(),
    (r) => sleep(5).then(() => r.blob()),
  ];
  for (const cut of cuts) {
    const { url } = await serveRaw(t, cut);
    for (const read of readers) await assert.rejects(read(await fetch(url)), { message: 'terminated' });
  }
  const whole = await serveRaw(t, (socket) => socket.end('HTTP/1.1 200 OK\r\n\r\nall'));
  assert.equal(await fetchText(whole.url), 'all');
});

test('a failure has its cause, and the stack of its caller', async (t) => {
  const server = await serve(t);
  await once(server.close(), 'close');
  async function theCaller() {
    await fetch(server.url);
  }
  await assert.rejects(theCaller(), failure('fetch failed', 'ECONNREFUSED'));
  await assert.rejects(theCaller(), { stack: /theCaller/ });
  const { url } = await serveRaw(t, (socket) => socket.write(ok('', `A: ${'a'.repeat(20_000)}\r\n`)));
  await assert.rejects(fetch(url), (error) => error.cause instanceof require('undici').errors.HeadersOverflowError);
});

test('a body that is dropped frees its connection, and one that is awaited does not', () => {
  const script = async () => {
    let open = 0;
    const server = require('node:http').createServer(({ url }, response) => {
      open++;
      response.on('close', () => open--).write(Buffer.alloc(url === '/trickle' ? 1 : 4 << 20));
      if (url === '/awaited') setTimeout(() => response.end(), 100);
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
    const get = (path) => fetch(`http://127.0.0.1:${server.address().port}${path}`);
    const collecting = setInterval(gc, 10);
    await get('/large').then(() => {});
    await get('/trickle').then(() => {});
    await get('/begun').then((response) => response.body.getReader().read());
    let size = 0;
    await get('/awaited').then(({ body }) =>
      body.pipeTo(new WritableStream({ write: (chunk) => (size += chunk.length) })),
    );
    while (open > 0) await new Promise((resolve) => setTimeout(resolve, 10));
    clearInterval(collecting);
    console.log(size);
    server.closeAllConnections();
  };
  assert.equal(runScript(script, { flags: ['--expose-gc'] }).stdout, `${4 << 20}\n`);
});

async function serveHttp2(t, onStream, settings) {
  const { key, cert, ca } = issue({ altNames: ['127.0.0.1'] });
  const server = http2.createSecureServer({ key, cert, settings });
  const sessions = [];
  server.on('session', (session) => sessions.push(session.on('error', () => {})));
  server.on('stream', (stream, headers) =>
    onStream(
      stream.on('error', () => {}),
      headers,
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    for (const session of sessions) session.destroy();
  });
  return {
    sessions,
    url: `https://127.0.0.1:${server.address().port}/`,
    ca,
    trust: () => tls.setDefaultCACertificates([ca]),
  };
}

test('HTTP/2 is spoken if a trusted server chooses it, on one connection', async (t) => {
  const server = await serveHttp2(t, (stream) => {
    stream.respond({ 'set-cookie': ['a', 'b'] });
    stream.pipe(stream);
  });
  await assert.rejects(fetch(server.url), failure('fetch failed', 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'));
  server.trust();
  assert.deepEqual((await fetch(server.url)).headers.getSetCookie(), ['a', 'b']);
  const large = 'é'.repeat(2 << 20);
  const bodies = ['a', large, new Blob([large]).stream()];
  const echoes = await Promise.all(
    bodies.map((body) => fetchText(server.url, { method: 'POST', body, duplex: 'half' })),
  );
  assert(echoes.join() === `a,${large},${large}`);
  assert.equal(server.sessions.filter((session) => !session.destroyed).length, 1);
});

test('on HTTP/2 a cut body fails either way, and a refused request is sent again', async (t) => {
  let refusals = 1;
  const upload = Promise.withResolvers();
  const server = await serveHttp2(t, (stream, { ':path': path }) => {
    if (path === '/upload') return stream.resume().on('close', () => upload.resolve(stream.rstCode));
    if (path === '/refuse' && refusals-- > 0) return stream.close(http2.constants.NGHTTP2_REFUSED_STREAM);
    stream.respond();
    if (path === '/refuse') stream.end('second time');
    else stream.write('a', () => setTimeout(() => (path === '/reset' ? stream : stream.session).destroy(), 20));
  });
  server.trust();
  assert.equal(await fetchText(`${server.url}refuse`, { method: 'POST', body: 'a' }), 'second time');
  async function* failing() {
    yield 'a';
    await sleep(20);
    throw new Error('no more');
  }
  const init = { method: 'POST', body: failing(), duplex: 'half' };
  await assert.rejects(fetch(`${server.url}upload`, init), failure('fetch failed', 'no more'));
  assert.equal(await upload.promise, http2.constants.NGHTTP2_CANCEL);
  for (const path of ['reset', 'lost']) await assert.rejects(fetchText(server.url + path), { message: 'terminated' });
});

test('neither an idle connection nor an unread body keeps the process alive', async (t) => {
  const large = Buffer.alloc(4 << 20);
  const plain = await serve(t, ({ url }, response) => (url === '/' ? response.end() : response.write(large)));
  const secure = await serveHttp2(t, (stream) => {
    stream.respond();
    stream.write(large);
  });
  const child = startScript(`
    require('node:tls').setDefaultCACertificates([${JSON.stringify(`${secure.ca}`)}]);
    globalThis.kept = ${JSON.stringify([plain.url, `${plain.url}large`, secure.url])}.map((url) => fetch(url));
  `);
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('chunks that arrive together are read whole, with whatever follows them', async (t) => {
  const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;
  const start = `HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n`;
  // The sizes lie on both sides of the one at which reading pauses.
  for (const size of [1, 120_000, 131_000, 140_000]) {
    const text = 'x'.repeat(size);
    for (const trailers of ['', 'A: b\r\n']) {
      const server = await serveRaw(t, (socket) =>
        socket.write(`${start}${chunk(text)}${chunk('a')}0\r\n${trailers}\r\n`),
      );
      for (const _ of [1, 2]) {
        const response = await fetch(server.url);
        await sleep(5);
        assert((await response.text()) === `${text}a`);
      }
      assert.equal(server.sockets.length, 1);
    }
  }
  const { url } = await serveRaw(t, (socket) => socket.write(`${start}${chunk('a')}${chunk('b')}zz\r\n`));
  await assert.rejects(fetchText(url), failure('terminated', 'HPE_INVALID_CHUNK_SIZE'));
});

async function echoStream(stream) {
  const body = await buffer(stream);
  stream.respond();
  stream.end(body);
}

test('streamed uploads that begin together all reach a server that allows few streams', async (t) => {
  const server = await serveHttp2(t, echoStream, { maxConcurrentStreams: 1 });
  server.trust();
  const texts = [...'abcdef'];
  const send = (text) => fetchText(server.url, { method: 'POST', body: new Blob([text]).stream(), duplex: 'half' });
  assert.deepEqual(await Promise.all(texts.map(send)), texts);
});

test("a source may fill its buffer again while an upload's earlier chunks wait", async (t) => {
  const secure = await serveHttp2(t, echoStream);
  secure.trust();
  const plain = await serve(t, async (request, response) => response.end(await buffer(request)));
  const expected = Buffer.concat(Array.from({ length: 200 }, (_, i) => Buffer.alloc(10_000, i)));
  for (const { url } of [secure, plain]) {
    const chunk = Buffer.alloc(10_000);
    let count = 0;
    const pull = (controller) => (count < 200 ? controller.enqueue(chunk.fill(count++)) : controller.close());
    const body = new ReadableStream({ pull }, { highWaterMark: 0 });
    const response = await fetch(url, { method: 'POST', body, duplex: 'half' });
    assert.ok(expected.equals(await response.bytes()), url);
  }
});

test('a body that is dropped closes its connection, though it was looked at, cloned or compressed', () => {
  const script = async () => {
    const { setTimeout: sleep } = require('node:timers/promises');
    let open = 0;
    const server = require('node:http').createServer((request, response) => {
      open++;
      response.on('close', () => open--);
      if (request.url === '/silent') return response.flushHeaders();
      if (request.url !== '/gzip') return response.write('a');
      response.setHeader('content-encoding', 'gzip');
      response.write(require('node:zlib').gzipSync('a'));
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${server.address().port}/`;
    await fetch(url).then((response) => void response.body);
    await fetch(`${url}gzip`).then(() => {});
    await fetch(`${url}silent`).then(() => {});
    await fetch(url).then((response) => void response.clone());
    await fetch(url).then((response) => void response.clone().body.cancel());
    // Of these, only the stream or only its reader is kept.
    const stream = await fetch(url).then((response) => response.clone().body);
    const reader = await fetch(url).then((response) => response.clone().body.getReader());
    for (let round = 0; round < 5 || (open > 2 && round < 500); round++) {
      await sleep(5);
      gc();
    }
    console.log(open, (await stream.getReader().read()).value.length, (await reader.read()).value.length);
    process.exit();
  };
  assert.equal(runScript(script, { flags: ['--expose-gc'] }).stdout, '2 1 1\n');
});
