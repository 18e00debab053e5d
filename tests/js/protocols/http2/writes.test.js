// What a write's callback and 'finish' promise.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http2 = require('node:http2');
const { Duplex } = require('node:stream');
const { text } = require('node:stream/consumers');
const { finished } = require('node:stream/promises');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { listen, pair } = require('../../support/http2');
const { END_HEADERS, END_STREAM, frame, HEADERS, PING, PREFACE, REQUEST } = require('../../support/http2-frames');

const { NGHTTP2_CANCEL } = http2.constants;

test('nothing is reported as written while the connection holds it, whatever the peer sends', async () => {
  const held = [];
  const socket = new Duplex({ read() {}, write: (_chunk, _encoding, done) => held.push(done) });
  const session = http2.performServerHandshake(socket);
  const seen = [];
  const settle = async () => {
    for (let i = 0; i < 3; i++) {
      socket.push(frame(PING, 0, 0, Buffer.alloc(8)));
      await turn();
    }
  };
  const letOneOut = () => {
    held.shift()();
    return settle();
  };
  socket.push(Buffer.concat([PREFACE, frame(HEADERS, END_HEADERS | END_STREAM, 1, REQUEST)]));
  const [stream] = await once(session, 'stream');
  await settle();
  for (const event of ['drain', 'finish', 'close']) stream.on(event, () => seen.push(event));

  stream.write(Buffer.alloc(stream.writableHighWaterMark / 2), () => seen.push('written'));
  await letOneOut();
  assert.deepEqual(seen, []);
  await letOneOut();
  assert.deepEqual(seen, ['written']);
  stream.end();
  await letOneOut();
  assert.deepEqual(seen, ['written']);
  await letOneOut();
  assert.deepEqual(seen, ['written', 'finish', 'close']);
  session.destroy();
});

for (const code of [0, NGHTTP2_CANCEL]) {
  test(`writes that a reset with code ${code} drops fail, and so does the response`, async (t) => {
    const server = http2.createServer();
    const client = http2.connect(await listen(t, server));
    t.after(() => client.close());
    const stream = client.request();
    const [, response] = await once(server, 'request');
    const seen = [];
    for (const event of ['finish', 'close']) response.on(event, () => seen.push(event));
    const failing = assert.rejects(finished(response), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
    const outcomes = ['write', 'write', 'end'].map(
      (method) => new Promise((resolve) => response[method](Buffer.alloc(1_000_000), resolve)),
    );
    await once(stream, 'response');
    stream.close(code);
    for (const error of await Promise.all(outcomes)) assert.ok(error instanceof Error);
    await failing;
    assert.deepEqual(seen, ['finish', 'close']);
    assert.equal(response.writableFinished, false);
    stream.destroy();
  });
}

test("a stream that sends a file finishes after the file's last byte", async (t) => {
  const { server, client } = await pair(t, (stream) =>
    stream.respondWithFile(process.execPath, {}, { length: 500_000 }),
  );
  const near = client.request();
  const [[far]] = await Promise.all([once(server, 'stream'), once(near, 'readable')]);
  assert.equal(far.writableFinished, false);
  near.resume();
  await once(far, 'finish');
});

test('what is written just before process.exit() is sent', async (t) => {
  const program = `
    const server = require('node:http2').createServer((request, response) => {
      response.write('one ');
      response.write('two ');
      response.end('three');
      process.exit();
    });
    server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));`;
  const child = spawn(process.execPath, ['-e', program]);
  t.after(() => child.kill());
  const [port] = await once(child.stdout, 'data');
  const client = http2.connect(`http://127.0.0.1:${Number(port)}`).on('error', () => {});
  // A socket that closes with frames unread is reset, which could overtake the response.
  await new Promise((resolve) => client.on('localSettings', () => client.ping(resolve)));
  assert.equal(await text(client.request()), 'one two three');
});
