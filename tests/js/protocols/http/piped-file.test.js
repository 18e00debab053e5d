const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { buffer } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { openDescriptors } = require('../../support/descriptors.js');
const { makeFolder } = require('../../support/folder.js');
const { exchange, serve } = require('../../support/http.js');

// More than the kernel's buffers hold, and no two slices alike.
const LARGE = Buffer.from(Uint32Array.from({ length: 6_000_000 }, (_, i) => i).buffer);
const makeFile = (t, contents) => makeFolder(t, { file: contents })('file');

async function request(server, options) {
  const [response] = await once(http.get({ ...server.target, agent: false, ...options }), 'response');
  return response;
}

const download = async (server, options) => buffer(await request(server, options));

async function untilBlocked(stream) {
  for (let still = 0; still < 20; ) {
    const before = stream.bytesRead;
    await nextTurn();
    still = stream.bytesRead === before && before > 0 ? still + 1 : 0;
  }
}

test('a piped file arrives whole, at any size, range and framing', async (t) => {
  for (const size of [0, 1, 16_383, 16_384, 2 ** 20, 2 ** 20 + 1, LARGE.length]) {
    const contents = LARGE.subarray(0, size);
    const file = makeFile(t, contents);
    for (const [range, hasLength] of [
      [{}, true],
      [{}, false],
      [{ start: 7, end: 1_500_000 }, false],
      [{ end: 20_000 }, true],
    ]) {
      const expected = contents.subarray(range.start, range.end && range.end + 1);
      const stream = fs.createReadStream(file, range);
      const closed = once(stream, 'close');
      const server = await serve(t, (_, response) => {
        if (hasLength) response.setHeader('Content-Length', expected.length);
        stream.pipe(response);
      });
      assert((await download(server)).equals(expected), `${size} ${JSON.stringify(range)}`);
      await closed;
      assert.equal(stream.bytesRead, expected.length);
    }
  }
});

test("it starts at a descriptor's own offset, and keeps its place among other writes", async (t) => {
  const fd = fs.openSync(makeFile(t, LARGE.subarray(0, 100_000)));
  t.after(() => fs.closeSync(fd));
  fs.readSync(fd, Buffer.alloc(10));
  const server = await serve(t, async (_, response) => {
    response.write('before');
    await pipeline(fs.createReadStream(null, { fd, autoClose: false }), response, { end: false });
    response.end('after');
  });
  const expected = Buffer.concat([Buffer.from('before'), LARGE.subarray(10, 100_000), Buffer.from('after')]);
  assert((await download(server)).equals(expected));
  assert.equal(fs.readSync(fd, Buffer.alloc(1)), 0);
});

test('a listener, or a replaced write(), sees every byte, even one that comes halfway', async (t) => {
  const file = makeFile(t, LARGE);
  let stream;
  let seen = 0;
  const server = await serve(t, ({ url }, response) => {
    stream = fs.createReadStream(file);
    const { write } = response;
    if (url === '/patched') {
      response.write = (chunk) => {
        seen += chunk.length;
        return write.call(response, chunk);
      };
    }
    stream.pipe(response);
  });
  assert((await download(server, { path: '/patched' })).equals(LARGE));
  assert.equal(seen, LARGE.length);

  const response = await request(server);
  await untilBlocked(stream);
  seen = stream.bytesRead;
  stream.on('data', (chunk) => (seen += chunk.length));
  assert((await buffer(response)).equals(LARGE));
  assert.equal(seen, LARGE.length);
});

test('HEAD gets no body, and pipelined files keep their order', async (t) => {
  const at = makeFolder(t, { a: 'a'.repeat(20_000), b: 'b'.repeat(20_000) });
  const server = await serve(t, ({ url }, response) => fs.createReadStream(at(url)).pipe(response));
  const ask = (start, extra = '') => `${start} HTTP/1.1\r\nHost: h\r\n${extra}\r\n`;
  const answer = await exchange(server, ask('HEAD /a') + ask('GET /b') + ask('GET /a', 'Connection: close\r\n'));
  assert.deepEqual(answer.match(/a{9,}|b{9,}/g), ['b'.repeat(20_000), 'a'.repeat(20_000)]);
});

test('a client that leaves halfway lets the file close, and one that shrinks ends the download', async (t) => {
  const file = makeFile(t, LARGE);
  let stream;
  let outcome;
  const server = await serve(t, (_, response) => {
    stream = fs.createReadStream(file);
    outcome = pipeline(stream, response.writeHead(200, { 'Content-Length': LARGE.length })).catch(({ code }) => code);
  });
  const before = openDescriptors().length;

  const abandoned = await request(server);
  await untilBlocked(stream);
  abandoned.destroy();
  assert.equal(await outcome, 'ERR_STREAM_PREMATURE_CLOSE');
  while (openDescriptors().length > before) await nextTurn();

  const cut = await request(server, { headers: { Connection: 'close' } });
  await untilBlocked(stream);
  fs.truncateSync(file, 0);
  await assert.rejects(buffer(cut), { code: 'ECONNRESET' });
});

test('a piped file can be the body of a request', async (t) => {
  const server = await serve(t, async (upload, response) => response.end(`${(await buffer(upload)).equals(LARGE)}`));
  const upload = http.request({ ...server.target, agent: false, method: 'PUT' });
  const [response] = await once(fs.createReadStream(makeFile(t, LARGE)).pipe(upload), 'response');
  assert.equal(`${await buffer(response)}`, 'true');
});
