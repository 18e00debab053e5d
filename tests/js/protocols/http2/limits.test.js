const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { test } = require('node:test');
const { ask, listen, pair } = require('../../support/http2');
const {
  CONTINUATION,
  DATA,
  END_HEADERS,
  END_STREAM,
  frame,
  HEADERS,
  PING,
  PREFACE,
  REQUEST,
  RST_STREAM,
  SETTINGS,
  times,
  WINDOW_UPDATE,
} = require('../../support/http2-frames');
const { seededRandom } = require('../../support/random');

const FLOODS = {
  resets: times(3000, (id) => [frame(HEADERS, END_HEADERS, id, REQUEST), frame(RST_STREAM, 0, id, [0, 0, 0, 8])]),
  continuations: [frame(HEADERS, 0, 1, REQUEST), ...times(100, () => frame(CONTINUATION, 0, 1))],
  'empty DATA frames': [frame(HEADERS, END_HEADERS, 1, REQUEST), ...times(1100, () => frame(DATA, 0, 1))],
  pings: times(3000, () => frame(PING, 0, 0, Buffer.alloc(8))),
  // One 4 KB field goes into the table, and every request then names it 100 times in 100 bytes.
  'headers that inflate': [
    frame(HEADERS, END_HEADERS, 1, [...REQUEST, 0x40, 1, 0x78, 0x7f, 0x81, 0x1e, ...Buffer.alloc(3968, 'v')]),
    ...times(300, (id) => frame(HEADERS, END_HEADERS, id + 2, [...REQUEST, ...Buffer.alloc(100, 0xbe)])),
  ],
};

for (const [name, frames] of Object.entries(FLOODS)) {
  test(`by default, a flood of ${name} ends that session and no other`, async (t) => {
    const server = http2.createServer((request, response) => request.url === '/ok' && response.end('ok'));
    const origin = await listen(t, server);
    const socket = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
    socket.resume().write(Buffer.concat([PREFACE, ...frames]));
    const [error] = await once(server, 'sessionError');
    assert.match(error.code, /^ERR_HTTP2_(ERROR|TOO_MANY_INVALID_FRAMES)$/);
    const client = http2.connect(origin);
    assert.equal((await ask(client, { ':path': '/ok' })).text, 'ok');
    client.close();
  });
}

test('a request with too many fields is refused, and the session goes on', async (t) => {
  const { client } = await pair(t, (stream) => stream.end('ok'));
  await assert.rejects(ask(client, { x: Array(200).fill('1') }), { message: /NGHTTP2_ENHANCE_YOUR_CALM/ });
  assert.equal((await ask(client)).text, 'ok');
});

test('memory is given back as streams close', async (t) => {
  const { client } = await pair(t, (stream) => stream.end(Buffer.alloc(40_000)), { maxSessionMemory: 1 });
  for (let i = 0; i < 60; i++) assert.equal((await ask(client, { x: 'v'.repeat(30_000) })).bytes.length, 40_000);
});

test('a bad limit is refused when the server is made', () => {
  assert.throws(() => http2.createServer({ maxSessionMemory: -1 }), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => http2.createServer({ maxSettings: '1' }), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('frames drawn at random never stop the server', async (t) => {
  const server = http2.createServer((request, response) => request.pipe(response));
  const origin = await listen(t, server);
  const below = seededRandom(7);
  const randomFrame = () => {
    const type = below(11);
    const payload = type === HEADERS ? REQUEST : Array.from({ length: [0, 4, 5, 6, 8][below(5)] }, () => below(3));
    return frame(type, [0, 1, 4, 5][below(4)], [0, 1, 1, 3, 5][below(5)], payload);
  };
  for (let round = 0; round < 150; round++) {
    const socket = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
    socket.resume().end(Buffer.concat([PREFACE, frame(HEADERS, END_HEADERS, 1, REQUEST), ...times(6, randomFrame)]));
    await new Promise((resolve) => socket.on('close', resolve));
  }
  const client = http2.connect(origin);
  assert.equal((await ask(client, { ':method': 'POST' }, 'alive')).text, 'alive');
  client.close();
});

test('a clean close waits for the end of a body that has filled its window', async (t) => {
  const server = http2.createServer().on('stream', (stream) =>
    stream.write('whole', () => {
      stream.end().close();
      setImmediate(() => socket.write(frame(WINDOW_UPDATE, 0, 1, [0, 0, 0, 9])));
    }),
  );
  await listen(t, server);
  const socket = net.connect(server.address().port, '127.0.0.1');
  const fiveByteWindow = frame(SETTINGS, 0, 0, [0, 4, 0, 0, 0, 5]);
  socket.write(Buffer.concat([PREFACE, fiveByteWindow, frame(HEADERS, END_HEADERS, 1, REQUEST)]));
  const reset = frame(RST_STREAM, 0, 1, [0, 0, 0, 0]);
  let heard = Buffer.alloc(0);
  for await (const chunk of socket) {
    heard = Buffer.concat([heard, chunk]);
    if (heard.includes(reset)) break;
  }
  assert.ok(heard.includes(Buffer.concat([frame(DATA, END_STREAM, 1), reset])));
});
