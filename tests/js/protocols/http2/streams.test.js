const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { ask, listen, pair } = require('../../support/http2');

const ping = (session) => new Promise((resolve) => session.ping(resolve));

test('concurrent bodies larger than the window are echoed intact', async (t) => {
  const { client } = await pair(t, (stream) => {
    stream.respond();
    stream.pipe(stream);
  });
  const bodies = [0, 1, 16384, 65535, 65536, 700_001].map((size) => Buffer.alloc(size, `${size}é`));
  const answers = await Promise.all(bodies.map((body) => ask(client, { ':method': 'POST' }, body)));
  for (const [index, { bytes }] of answers.entries()) assert.ok(bytes.equals(bodies[index]));
});

test('a reader that stalls holds back its own stream and no other', async (t) => {
  const { client } = await pair(t, (stream, headers) => stream.end(Buffer.alloc(Number(headers.size))));
  const stalled = client.request({ size: 4_000_000 });
  await once(stalled, 'response');
  assert.equal((await ask(client, { size: 500_000 })).bytes.length, 500_000);
  assert.ok(stalled.readableLength < 200_000);
  assert.equal((await text(stalled)).length, 4_000_000);
});

test('repeated fields merge, sensitive ones are marked, and a line break throws', async (t) => {
  const { client } = await pair(t, (stream, headers) =>
    stream.end(JSON.stringify([headers, headers[http2.sensitiveHeaders]])),
  );
  const sent = { Cookie: ['a=1', 'b=2'], x: [1, 2], key: 'k', [http2.sensitiveHeaders]: ['Key'] };
  const [headers, sensitive] = JSON.parse((await ask(client, sent)).text);
  assert.deepEqual([headers.cookie, headers.x], ['a=1; b=2', '1, 2']);
  assert.throws(() => client.request({ bad: 'v\nadded\nyes' }), { code: 'ERR_INVALID_CHAR' });
  assert.ok(sensitive.includes('key'));
  assert.throws(() => client.request({ connection: 'close' }), { code: 'ERR_HTTP2_INVALID_CONNECTION_HEADERS' });
  assert.throws(() => client.request({ etag: ['a', 'b'] }), { code: 'ERR_HTTP2_HEADER_SINGLE_VALUE' });
});

test('hints, a push, the body and trailers arrive in order', async (t) => {
  const server = http2.createServer((_request, response) => {
    response.writeEarlyHints({ link: '</a.css>; rel=preload' });
    response.createPushResponse({ ':path': '/a.css' }, (_error, pushed) => pushed.end('css'));
    response.addTrailers({ sum: '7' });
    response.end('page');
  });
  const client = http2.connect(await listen(t, server));
  const pushed = once(client, 'stream').then(([stream]) => text(stream));
  const seen = [];
  const stream = client.request();
  for (const event of ['headers', 'response', 'trailers'])
    stream.on(event, (all) => seen.push(all[':status'] ?? all.sum));
  assert.deepEqual([await text(stream), await pushed, seen], ['page', 'css', [103, 200, '7']]);
  client.close();
});

test('respondWithFile sends a range, and reports a missing file', async (t) => {
  const { client } = await pair(t, (stream, { file }) =>
    stream.respondWithFile(file, {}, { offset: 6, length: 6, onError: (error) => stream.end(error.code) }),
  );
  const { headers, text } = await ask(client, { file: __filename });
  assert.deepEqual([headers['content-length'], text], ['6', fs.readFileSync(__filename, 'latin1').slice(6, 12)]);
  assert.equal((await ask(client, { file: `${__filename}.missing` })).text, 'ENOENT');
});

test('a cancelled upload is never taken for a whole one', async (t) => {
  const { server, client } = await pair(t, () => {});
  const upload = client.request({ ':method': 'POST' });
  upload.write('half');
  const [stream] = await once(server, 'stream');
  upload.close(http2.constants.NGHTTP2_CANCEL);
  await assert.rejects(text(stream), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  assert.equal(stream.rstCode, http2.constants.NGHTTP2_CANCEL);
});

test('a response that the connection cuts short is never taken for a whole one', async (t) => {
  const { server, client } = await pair(t, (stream) => stream.write('half'));
  const connected = once(server, 'connection');
  client.on('error', () => {});
  const stream = client.request();
  await once(stream, 'response');
  (await connected)[0].destroy();
  // It is a reset if the server had frames left to read.
  await assert.rejects(text(stream), { code: /^(ERR_STREAM_PREMATURE_CLOSE|ECONNRESET)$/ });
});

test('a whole response can still be read after the connection has closed', async (t) => {
  const { client } = await pair(t, (stream) => stream.end('kept').session.close());
  const stream = client.request();
  await once(client, 'close');
  assert.equal(await text(stream), 'kept');
});

test('settings, custom ones too, reach the peer and are acknowledged', async (t) => {
  const settings = { maxConcurrentStreams: 3, customSettings: { 77: 5, 78: 6 } };
  const { client } = await pair(t, () => {}, { settings }, { remoteCustomSettings: [77] });
  const [remote] = await once(client, 'remoteSettings');
  assert.deepEqual([remote.maxConcurrentStreams, remote.customSettings], [3, { 77: 5 }]);
  client.settings({ initialWindowSize: 1000 });
  assert.equal(await ping(client), null);
  assert.deepEqual([client.localSettings.initialWindowSize, client.pendingSettingsAck], [1000, false]);
});

test('a session runs over any duplex', async () => {
  const [near, far] = duplexPair();
  http2.performServerHandshake(far).on('stream', (stream) => stream.pipe(stream));
  const client = http2.connect('http://localhost', { createConnection: () => near });
  assert.equal((await ask(client, { ':method': 'PUT' }, 'x'.repeat(200_000))).text.length, 200_000);
  client.close();
});

test('a handler may destroy the session with more requests in the same packet', async (t) => {
  const onStream = t.mock.fn((stream) => stream.session.destroy());
  const { client } = await pair(t, onStream);
  await Promise.all(
    [1, 2, 3].map(
      () =>
        new Promise((resolve) =>
          client
            .request()
            .on('error', () => {})
            .on('close', resolve)
            .resume(),
        ),
    ),
  );
  assert.equal(onStream.mock.callCount(), 1);
});

test('a request on a session that has ended fails on its stream', async (t) => {
  const { client } = await pair(t, () => {});
  client.destroy();
  await assert.rejects(ask(client), { code: 'ERR_HTTP2_INVALID_SESSION' });
});
