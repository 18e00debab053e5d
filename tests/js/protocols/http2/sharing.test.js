// The requests of one session stay apart.

const assert = require('node:assert/strict');
const { AsyncLocalStorage, createHook, executionAsyncResource } = require('node:async_hooks');
const { once } = require('node:events');
const http2 = require('node:http2');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { ask, listen, pair } = require('../../support/http2');

const { NGHTTP2_CANCEL } = http2.constants;

const ENDINGS = {
  'the server hangs up': ({ socket }) => socket.destroy(),
  'the socket is reset': ({ socket }) => socket.resetAndDestroy(),
  'another request destroys the session': ({ client }) => client.destroy(new Error('failed')),
};

for (const [name, end] of Object.entries(ENDINGS)) {
  test(`each request's events keep its context when ${name}`, async (t) => {
    const storage = new AsyncLocalStorage();
    const server = http2.createServer().on('stream', (stream) => stream.write('half'));
    const origin = await listen(t, server);
    const accepted = once(server, 'connection');
    const client = storage.run('opener', () => http2.connect(origin).on('error', () => {}));
    const seen = { a: [], b: [] };
    const events = ['ready', 'response', 'timeout', 'aborted', 'error', 'close'];
    const streams = Object.keys(seen).map((id) =>
      storage.run(id, () => {
        const stream = client.request({ ':method': 'POST' });
        for (const event of events) stream.once(event, () => seen[id].push(`${event} ${storage.getStore()}`));
        return stream.once('response', () => stream.setTimeout(1));
      }),
    );
    await Promise.all(streams.map((stream) => once(stream, 'timeout')));
    storage.run('other', end, { client, socket: (await accepted)[0] });
    await Promise.all(streams.map((stream) => new Promise((resolve) => stream.on('close', resolve))));
    for (const [id, list] of Object.entries(seen))
      assert.deepEqual(
        list,
        events.map((event) => `${event} ${id}`),
      );
  });
}

test('state that a handler keeps on its async resource reaches no other request', async (t) => {
  const user = Symbol('user');
  const hook = createHook({
    init(_id, _type, _trigger, resource) {
      resource[user] = executionAsyncResource()[user];
    },
  }).enable();
  t.after(() => hook.disable());
  const { client } = await pair(t, (stream, headers) => {
    if (headers.user) executionAsyncResource()[user] = headers.user;
    stream.resume().on('end', () => setImmediate(() => stream.end(`${executionAsyncResource()[user]}`)));
  });
  const askAs = async (name) => (await ask(client, { ':method': 'POST', user: name }, 'body')).text;
  assert.deepEqual(await Promise.all(['a', undefined, 'c'].map(askAs)), ['a', 'undefined', 'c']);
  assert.equal(await askAs(undefined), 'undefined');
});

test('thousands of downloads are cancelled, and their neighbour goes on', async (t) => {
  const { server, client } = await pair(t, (stream) => stream.write(Buffer.alloc(2000)));
  const neighbour = client.request();
  const [far] = await once(server, 'stream');
  const cancelOne = async () => {
    const stream = client.request();
    await once(stream, 'response');
    stream.close(NGHTTP2_CANCEL);
  };
  for (let round = 0; round < 30; round++) await Promise.all(Array.from({ length: 100 }, cancelOne));
  far.end('!');
  assert.equal((await text(neighbour)).length, 2001);
});

test('a client that cancels too fast is sent away, and its open request is still answered', async (t) => {
  const { server, client } = await pair(t, () => {}, { streamResetBurst: 5, streamResetRate: 0 });
  const neighbour = client.request();
  const [far] = await once(server, 'stream');
  for (let i = 0; i < 6; i++) client.request().close(NGHTTP2_CANCEL);
  assert.equal((await once(client, 'goaway'))[0], 0);
  far.end('served');
  assert.equal(await text(neighbour), 'served');
});

test('after close(), each request has been answered or has not run', async (t) => {
  const ran = [];
  const { server, client } = await pair(t, (stream, { id }) => {
    if (ran.push(id) === 3) server.close();
    setImmediate(() => stream.end(id));
  });
  const outcomes = await Promise.allSettled([...'abcdefgh'].map((id) => ask(client, { id })));
  assert.deepEqual(ran, [...'abc']);
  assert.deepEqual(
    outcomes.map(({ value, reason }) => value?.text ?? reason.message),
    [...ran, ...Array(5).fill('Stream closed with error code NGHTTP2_REFUSED_STREAM')],
  );
});
