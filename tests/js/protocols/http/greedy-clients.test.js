// `make siege` runs the same floods at full size.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const net = require('node:net');
const { buffer } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { besiege, FLOODS, transfer } = require('../../../hostile/floods');
const { serve } = require('../../support/http');
const { ask, pair } = require('../../support/http2');
const { isSanitized } = require('../../support/sanitizers');

// AddressSanitizer holds 256 MB of freed memory back, and has its own tables.
const SLACK_MB = isSanitized ? 400 : 0;

describe('the server drops them in bounded memory, and serves another', { concurrency: true }, () => {
  for (const [name, flood] of Object.entries(FLOODS)) {
    test(`clients that ${name}`, async () => {
      const { megabytes } = await besiege(flood, flood.costly ? 1 : 20, 1000);
      assert(megabytes < 100 + SLACK_MB, `${megabytes} MB`);
    });
  }
});

test('256 MiB stream each way in less than half the memory', async () => {
  const megabytes = await transfer('http', 4096);
  assert(megabytes < 128 + SLACK_MB, `${megabytes} MB`);
});

const QUICK = { sendTimeout: 20, connectionsCheckingInterval: 10 };

test('sendTimeout is on by default, and is checked', () => {
  for (const { createServer } of [http, http2]) {
    assert.equal(createServer().sendTimeout, 300_000);
    assert.throws(() => createServer({ sendTimeout: -1 }), { code: 'ERR_OUT_OF_RANGE' });
  }
});

test('a client that stops reading cannot keep a closed server open', async (t) => {
  const server = await serve(t, (_request, response) => response.end(Buffer.alloc(32 << 20)) && server.close(), QUICK);
  const socket = net.connect(server.target).on('error', () => {});
  t.after(() => socket.destroy());
  socket.pause().write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  const [[error]] = await Promise.all([once(server, 'clientError'), once(server, 'close')]);
  assert.equal(error.code, 'ERR_HTTP_SEND_TIMEOUT');
});

test("a client that never hangs up is dropped, though 'clientError' only ends the socket", async (t) => {
  const server = await serve(t, assert.fail, QUICK);
  server.on('clientError', (_error, socket) => socket.writable && socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));
  const socket = net.connect({ ...server.target, allowHalfOpen: true });
  t.after(() => socket.destroy());
  socket.write('nonsense');
  const [, accepted] = await once(server, 'clientError');
  assert.equal((await once(accepted, 'error'))[0].code, 'ERR_HTTP_SEND_TIMEOUT');
});

test('a response that has nothing to send outlasts sendTimeout', async (t) => {
  const server = await serve(
    t,
    (_request, response) => response.write('a', () => setTimeout(() => response.end('b'), 150)),
    QUICK,
  );
  const [response] = await once(http.get({ ...server.target, agent: false }), 'response');
  assert.equal(`${await buffer(response)}`, 'ab');
});

test('an HTTP/2 stream that is not read is cancelled, and its idle session stays', async (t) => {
  const { server, client } = await pair(t, (stream) => stream.end(Buffer.alloc(1 << 20)), { sendTimeout: 800 });
  const unread = client.request();
  const [stream] = await once(server, 'stream');
  await once(stream, 'close');
  assert.equal(stream.rstCode, http2.constants.NGHTTP2_CANCEL);
  await assert.rejects(buffer(unread));
  await once(client, 'ping');
  assert.equal((await ask(client)).bytes.length, 1 << 20);
});

test('an HTTP/2 server allows 100 streams for each megabyte of maxSessionMemory, unless told a number', async (t) => {
  for (const [options, expected] of [
    [{}, 1000],
    [{ maxSessionMemory: 50 }, 5000],
    [{ maxSessionMemory: Number.MAX_SAFE_INTEGER }, 2 ** 32 - 1],
    [{ settings: { maxConcurrentStreams: 7 } }, 7],
  ]) {
    const { client } = await pair(t, assert.fail, options);
    assert.equal((await once(client, 'remoteSettings'))[0].maxConcurrentStreams, expected);
  }
});
