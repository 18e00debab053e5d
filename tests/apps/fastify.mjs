// A Fastify 5 API: schemas, hooks, pino logs in a file, inject(), and a graceful close.
import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import Fastify from 'fastify';

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'fastify-'));
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));
const file = path.join(dir, 'app.log');
const app = Fastify({ logger: { file, redact: ['card'] } });

const context = new AsyncLocalStorage();
const hooks = [];
app.addHook('onRequest', (req, _reply, done) => context.run(req.headers['x-trace'], done));
for (const name of ['preValidation', 'preHandler', 'onSend', 'onResponse']) {
  app.addHook(name, async () => {
    hooks.push(name);
  });
}

const slowStarted = Promise.withResolvers();
await app.register(
  async (shop) => {
    const properties = { sku: { type: 'string' }, count: { type: 'integer', minimum: 1, default: 1 } };
    shop.post(
      '/orders',
      {
        schema: {
          body: { type: 'object', required: ['sku'], properties },
          response: { 201: { type: 'object', properties: { ...properties, trace: { type: 'string' } } } },
        },
      },
      async (req, reply) => {
        req.log.info({ card: '4111' }, 'ordered');
        await sleep(5);
        return reply.code(201).send({ ...req.body, trace: context.getStore(), margin: 'not for clients' });
      },
    );
    shop.get('/export', (_req, reply) => reply.type('text/csv').send(Readable.from(['a,b\n', '1,2\n'])));
    shop.get('/boom', async () => {
      throw new Error('boom');
    });
    shop.get('/slow', async (_req, reply) => {
      slowStarted.resolve();
      await sleep(150);
      return reply.header('connection', 'close').send('finished');
    });
  },
  { prefix: '/v1' },
);

// Over a real socket. Concurrent requests keep their own async context.
const base = await app.listen({ port: 0, host: '127.0.0.1' });
const post = (body, trace = 'none') =>
  fetch(`${base}/v1/orders`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-trace': trace },
    body: JSON.stringify(body),
  });
await Promise.all(
  Array.from({ length: 20 }, async (_, i) => {
    const res = await post({ sku: 'tea', count: String(i + 1) }, `t${i}`);
    assert.deepEqual(await res.json(), { sku: 'tea', count: i + 1, trace: `t${i}` });
  }),
);
const invalid = await post({ sku: 'tea', count: 0 });
assert.deepEqual([invalid.status, (await invalid.json()).message], [400, 'body/count must be >= 1']);
assert.equal(await (await fetch(`${base}/v1/export`)).text(), 'a,b\n1,2\n');
assert.equal((await (await fetch(`${base}/v1/boom`)).json()).statusCode, 500);

// Without a socket, as unit tests do it.
await sleep(20);
hooks.length = 0;
const injected = await app.inject({
  method: 'POST',
  url: '/v1/orders',
  payload: { sku: 'milk' },
  headers: { 'x-trace': 'unit' },
});
assert.equal(injected.statusCode, 201);
assert.equal(injected.headers['content-type'], 'application/json; charset=utf-8');
assert.deepEqual(injected.json(), { sku: 'milk', count: 1, trace: 'unit' });
assert.deepEqual(hooks, ['preValidation', 'preHandler', 'onSend', 'onResponse']);
assert.equal((await app.inject('/v1/export')).body, 'a,b\n1,2\n');
assert.equal((await app.inject('/absent')).statusCode, 404);

// A request in flight survives close().
const slow = fetch(`${base}/v1/slow`).then((res) => res.text());
await slowStarted.promise;
await app.close();
assert.equal(await slow, 'finished');

app.log.info('closed');
while (!fs.readFileSync(file, 'utf8').endsWith('"closed"}\n')) await sleep(10);
const lines = fs
  .readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
assert.deepEqual(
  lines.filter((l) => l.msg === 'ordered').map((l) => l.card),
  Array(21).fill('[Redacted]'),
);
assert.match(lines.find((l) => l.level === 50).err.stack, /^Error: boom\n\s+at .*fastify\.mjs:\d+:\d+/);
assert.equal(lines.find((l) => l.req).req.remoteAddress, '127.0.0.1');
assert.deepEqual([lines[0].pid, lines[0].hostname], [process.pid, os.hostname()]);
console.log('ok fastify');
