// A request never sees another's async context, async resource or prototype.

const assert = require('node:assert/strict');
const { AsyncLocalStorage, createHook, executionAsyncResource } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const { exchange, fetchFrom, serve } = require('../../support/http.js');

const user = new AsyncLocalStorage();
const get = (path, fields = '') => `GET /${path} HTTP/1.1\r\nHost: h\r\n${fields}\r\n`;
const threeRequests = get('a') + get('b') + get('c', 'Connection: close\r\n');

test('pipelined responses finish in their own contexts', async (t) => {
  const seen = [];
  const server = await serve(t, ({ url }, response) =>
    user.run(url, () => {
      const note = (event) => () => seen.push(`${url} ${event} ${user.getStore()}`);
      response.on('finish', note('finish')).on('close', note('close')).write('x', note('write'));
      if (url === '/a') setImmediate(() => response.end());
      else response.end();
    }),
  );
  await exchange(server, threeRequests);
  assert.equal(seen.length, 9);
  for (const line of seen) assert.match(line, /^(\S+) \w+ \1$/);
});

test("an earlier request's socket timeout does not fire in its context", async (t) => {
  const timedOut = Promise.withResolvers();
  const server = await serve(
    t,
    (request, response) => {
      if (request.url === '/a') return user.run('a', () => response.setTimeout(50).end());
      response.on('timeout', () => timedOut.resolve(user.getStore()));
    },
    { keepAliveTimeout: 0 },
  );
  exchange(server, get('a') + get('b')).catch(() => {});
  assert.equal(await timedOut.promise, undefined);
});

test('closing connections from one request does not lend the others its context', async (t) => {
  const server = await serve(t, () => {});
  fetchFrom(server).catch(() => {});
  const [, response] = await once(server, 'request');
  const closed = new Promise((resolve) => response.on('close', () => resolve(user.getStore())));
  user.run('admin', () => server.closeAllConnections());
  assert.equal(await closed, undefined);
});

test('a request fails in its own context, whoever destroys its socket or made it', async (t) => {
  const server = await serve(t, () => {});
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const failures = ['first', 'queued'].map((name) =>
    user.run(name, () => {
      const request = http.get({ ...server.target, agent });
      return new Promise((resolve) => request.on('error', () => resolve(user.getStore())));
    }),
  );
  for (const _ of failures) {
    await once(server, 'request');
    user.run('other', () => Object.values(agent.sockets)[0][0].destroy(new Error('stopped')));
  }
  assert.deepEqual(await Promise.all(failures), ['first', 'queued']);
});

for (const hasHook of [false, true]) {
  test(`each request has its own async resource, ${hasHook ? 'with' : 'without'} a hook`, async (t) => {
    const hook = createHook({
      init(_id, _type, _trigger, resource) {
        resource.user = executionAsyncResource().user;
      },
    });
    if (hasHook) t.after(() => hook.disable());
    if (hasHook) hook.enable();
    const found = [];
    const server = await serve(t, ({ url }, response) => {
      found.push(executionAsyncResource().user);
      executionAsyncResource().user = url;
      response.end();
    });
    await exchange(server, get('').repeat(200) + threeRequests);
    assert.deepEqual(found, Array(203).fill(undefined));
  });
}

test('a prototype that a handler sets for some requests is given to no others', async (t) => {
  const found = [];
  function handler(request, response) {
    found.push(request.isAdmin, response.isAdmin);
    if (request.url === '/admin') {
      Object.setPrototypeOf(request, handler.request);
      Object.setPrototypeOf(response, handler.response);
      assert(request.isAdmin && response.isAdmin);
    }
    response.end();
  }
  handler.request = Object.create(http.IncomingMessage.prototype, { isAdmin: { value: true } });
  handler.response = Object.create(http.ServerResponse.prototype, { isAdmin: { value: true } });
  await exchange(await serve(t, handler), get('admin').repeat(200) + threeRequests);
  assert.deepEqual(found, Array(406).fill(undefined));
});
