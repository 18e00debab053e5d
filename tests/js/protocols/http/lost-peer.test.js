const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { finished } = require('node:stream/promises');
const { test } = require('node:test');
const { fetchFrom, serve } = require('../../support/http.js');

// More than the kernel will take from one write.
const LARGE = Buffer.alloc(16 << 20);

/** A request from a client that does not read. */
async function stalledExchange(t) {
  const server = await serve(t);
  const client = net.connect(server.target).on('error', () => {});
  t.after(() => client.destroy());
  client.write('GET / HTTP/1.1\r\nHost: h\r\n\r\n');
  const [request, response] = await once(server, 'request');
  return { client, request, response };
}

for (const how of ['destroy', 'resetAndDestroy']) {
  test(`a response that is cut short by ${how}() fails its callbacks and never finishes`, async (t) => {
    const { client, response } = await stalledExchange(t);
    const heard = [];
    for (const event of ['finish', 'close']) response.on(event, () => heard.push(event));
    response.write(LARGE, (error) => heard.push(`write ${error?.syscall !== undefined}`));
    response.end('.', (error) => heard.push(`end ${error?.syscall !== undefined}`));
    client[how]();
    await assert.rejects(finished(response), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
    assert.deepEqual(heard, ['write true', 'end true', 'close']);
    assert.equal(response.writableFinished, false);
  });
}

test('a write to a socket that has just been destroyed is called back', async (t) => {
  const { request, response } = await stalledExchange(t);
  request.socket.destroy();
  const error = await new Promise((resolve) => response.write('a', resolve));
  assert.equal(error.code, 'ERR_STREAM_DESTROYED');
});

test('a request that is cut short fails the callback of end() and never finishes', async (t) => {
  const server = await serve(t, (request) => request.socket.destroy());
  const request = http.request({ ...server.target, method: 'POST', agent: false }).on('error', () => {});
  request.on('finish', assert.fail);
  assert.ok((await new Promise((resolve) => request.end(LARGE, resolve))) instanceof Error);
  assert.equal(request.writableFinished, false);
});

test("'drain' and 'finish' keep the writer's async context when the peer is slow", async (t) => {
  const storage = new AsyncLocalStorage();
  const { promise: heard, resolve } = Promise.withResolvers();
  const server = await serve(t, (_request, response) =>
    storage.run('mine', () => {
      response.write(LARGE);
      response.once('drain', () => {
        const atDrain = storage.getStore();
        response.end(LARGE).on('finish', () => resolve([atDrain, storage.getStore()]));
      });
    }),
  );
  await fetchFrom(server);
  assert.deepEqual(await heard, ['mine', 'mine']);
});
