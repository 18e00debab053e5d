// Every way of cutting a body, against every way of reading one.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { PassThrough } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { ask, listen, pair } = require('../../support/http2');
const frames = require('../../support/http2-frames');

const { DATA, END_HEADERS, END_STREAM, frame, GOAWAY, HEADERS, PREFACE, REQUEST, RST_STREAM, SETTINGS } = frames;
const { NGHTTP2_CANCEL } = http2.constants;
const OK = [0x88];
const LENGTH_OF_NINE = [0x0f, 0x0d, 1, 0x39];

const closing = (emitter) => new Promise((resolve) => emitter.on('close', resolve));

// Each rejects unless it takes the body for whole.
const READERS = {
  events: (body) => new Promise((resolve, reject) => body.on('end', resolve).on('error', reject).resume()),
  pipe: (body) =>
    new Promise((resolve, reject) => body.on('error', reject).pipe(new PassThrough().resume()).on('finish', resolve)),
  pipeline: (body) => pipeline(body, new PassThrough().resume()),
  iterator: text,
  finished: (body) => finished(body.resume(), { writable: false }),
};

const CUTS = {
  ...Object.fromEntries(
    [0, 1, 2, 7, 8, 99].map((code) => [
      `a reset with code ${code}`,
      (socket) => socket.write(frame(RST_STREAM, 0, 1, [0, 0, 0, code])),
    ]),
  ),
  'a GOAWAY and a hang-up': (socket) => socket.end(frame(GOAWAY, 0, 0, [0, 0, 0, 0, 0, 0, 0, 0])),
  'a GOAWAY with an error': (socket) => socket.write(frame(GOAWAY, 0, 0, [0, 0, 0, 0, 0, 0, 0, 2])),
  'a hang-up': (socket) => socket.end(),
  'a reset of the socket': (socket) => socket.resetAndDestroy(),
  'an end short of its content-length': (socket) => socket.write(frame(DATA, END_STREAM, 1)),
};

async function upload(t, event, fields) {
  const server = http2.createServer();
  const arriving = once(server, event);
  await listen(t, server);
  const socket = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
  socket.resume().write(PREFACE);
  socket.write(frame(HEADERS, END_HEADERS, 1, [...REQUEST, ...fields]));
  return { socket, body: (await arriving)[0] };
}

async function download(t, fields) {
  const server = net.createServer();
  const body = http2
    .connect(await listen(t, server))
    .on('error', () => {})
    .request();
  const [socket] = await once(server, 'connection');
  await once(
    socket.on('error', () => {}),
    'data',
  );
  socket.write(Buffer.concat([frame(SETTINGS, 0, 0), frame(HEADERS, END_HEADERS, 1, [...OK, ...fields])]));
  await once(body, 'response');
  return { socket, body };
}

const BODIES = {
  response: download,
  "server's stream": (t, fields) => upload(t, 'stream', fields),
  request: (t, fields) => upload(t, 'request', fields),
};

for (const [kind, open] of Object.entries(BODIES)) {
  for (const [name, cut] of Object.entries(CUTS)) {
    test(`a ${kind} that is cut by ${name} fails every reader, once`, async (t) => {
      for (const [way, read] of Object.entries(READERS)) {
        const { socket, body } = await open(t, name.includes('content-length') ? LENGTH_OF_NINE : []);
        const seen = [];
        for (const event of ['end', 'error', 'close']) body.on(event, () => seen.push(event));
        const outcome = Promise.all([assert.rejects(read(body), Error, way), closing(body)]);
        socket.write(frame(DATA, 0, 1, Buffer.from('half')), () => cut(socket));
        await outcome;
        assert.deepEqual(seen, ['error', 'close'], way);
        assert.ok(!body.complete);
        socket.destroy();
      }
    });
  }

  test(`a cancelled ${kind} throws nothing at a program that listens for no error`, async (t) => {
    const { socket, body } = await open(t, []);
    // A pipe listens for errors itself, and throws those that nobody else does.
    new PassThrough().pipe(body.stream ?? body);
    CUTS['a reset with code 8'](socket);
    await closing(body.resume());
    assert.equal(body.readableEnded, false);
    socket.destroy();
  });
}

const QUITS = {
  'destroy()': (stream) => stream.destroy(),
  'destroy(error)': (stream) => stream.destroy(new Error('failed')),
  'close()': (stream) => stream.close(),
  'close(CANCEL)': (stream) => stream.close(NGHTTP2_CANCEL),
  'session.destroy()': (stream) => stream.session.destroy(),
};

for (const [name, quit] of Object.entries(QUITS)) {
  for (const side of ['client', 'server']) {
    test(`after a ${side}'s ${name}, neither side takes half a body for a whole one`, async (t) => {
      const { server, client } = await pair(t, (stream) => {
        const source = new PassThrough();
        source.pipe(stream);
        source.write('half');
      });
      const near = client.on('error', () => {}).request({ ':method': 'POST' });
      near.write('half');
      const [[far]] = await Promise.all([once(server, 'stream'), once(near, 'response')]);
      const outcomes = [near, far].map((stream) => assert.rejects(text(stream)));
      quit(side === 'client' ? near : far);
      await Promise.all(outcomes);
    });
  }
}

for (const size of [3, 300_000]) {
  test(`a server's close() ends a response of ${size} bytes that it wrote itself`, async (t) => {
    const { client } = await pair(t, (stream) => {
      stream.write(Buffer.alloc(size));
      stream.write(Buffer.alloc(size));
      stream.close();
    });
    assert.equal((await ask(client)).bytes.length, 2 * size);
  });
}

test('a client that closes a stream on the last of its response still gets the end', async (t) => {
  const { socket, body } = await download(t, []);
  body.on('data', () => body.close());
  socket.write(frame(DATA, END_STREAM, 1, Buffer.from('whole')));
  await once(body, 'end');
  socket.destroy();
});

test('a client that closes a stream too early for some of its response gets no end', async (t) => {
  const { socket, body } = await download(t, []);
  body.on('data', () => body.close());
  socket.write(Buffer.concat([0, END_STREAM].map((flags) => frame(DATA, flags, 1, Buffer.from('half')))));
  await assert.rejects(READERS.events(body), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  socket.destroy();
});

for (const [name, quit] of Object.entries({ ...QUITS, reset: (_, socket) => CUTS['a reset with code 8'](socket) })) {
  test(`a response that is cut by a ${name} emits 'aborted' once`, async (t) => {
    const { socket, body } = await download(t, []);
    const onAborted = t.mock.fn();
    const closed = closing(body.on('aborted', onAborted).on('error', () => {}));
    quit(body, socket);
    await closed;
    assert.equal(onAborted.mock.callCount(), 1);
    socket.destroy();
  });
}

test("after a hang-up, a client's socket closes before its streams", async (t) => {
  const { socket, body } = await download(t, []);
  const onSocketClose = t.mock.fn();
  body.session.socket.once('close', onSocketClose);
  socket.end();
  await closing(body);
  assert.equal(onSocketClose.mock.callCount(), 1);
});

test('a response that is destroyed half way is cancelled, which every client takes for a failure', async (t) => {
  const { client } = await pair(t, (stream) => stream.write('half', () => stream.destroy()));
  const stream = client.request().resume();
  await closing(stream);
  assert.equal(stream.rstCode, NGHTTP2_CANCEL);
});

test('a session that is destroyed with no error reports none to its peer', async (t) => {
  const { server, client } = await pair(t, (stream) => stream.write('half'));
  const [[far]] = await Promise.all([once(server, 'stream'), once(client.request(), 'response')]);
  client.destroy();
  await closing(far);
  assert.equal(far.rstCode, 0);
});

for (const name of ['a hang-up', 'a reset with code 8']) {
  test(`a response that never comes, because of ${name}, does not read as an empty one`, async (t) => {
    const server = net.createServer((socket) =>
      socket.once('data', () => socket.write(frame(SETTINGS, 0, 0), () => CUTS[name](socket))),
    );
    const client = http2.connect(await listen(t, server)).on('error', () => {});
    t.after(() => client.destroy());
    await assert.rejects(text(client.request()));
  });
}

test('an upload that is cancelled before it is read does not pass for an empty one', async (t) => {
  const { socket, body } = await upload(t, 'request', []);
  socket.write(frame(DATA, END_STREAM, 1, Buffer.from('whole')));
  CUTS['a reset with code 8'](socket);
  await closing(body);
  await assert.rejects(text(body));
  socket.destroy();
});

test('a whole response is kept when the server declines the rest of the request', async (t) => {
  const { client } = await pair(t, (stream) => stream.end('enough'));
  const stream = client.request({ ':method': 'POST' }).end(Buffer.alloc(1_000_000));
  await once(stream, 'finish');
  assert.equal(await text(stream), 'enough');
});

for (const [name, respond] of Object.entries({
  respondWithFile: (stream, file) => stream.respondWithFile(file),
  respondWithFD(stream, file) {
    const fd = fs.openSync(file);
    stream.on('close', () => fs.closeSync(fd)).respondWithFD(fd);
  },
})) {
  test(`a file that shrinks under ${name}() fails its stream and no other`, async (t) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-'));
    t.after(() => fs.rmSync(folder, { recursive: true }));
    const file = path.join(folder, 'file');
    fs.writeFileSync(file, Buffer.alloc(2_000_000));
    const { client } = await pair(t, (stream) => respond(stream, file));
    const stream = client.request();
    await once(stream, 'readable');
    fs.truncateSync(file, 1_000_000);
    await assert.rejects(buffer(stream), { code: 'ERR_HTTP2_STREAM_ERROR' });
    assert.equal((await ask(client)).bytes.length, 1_000_000);
  });
}
