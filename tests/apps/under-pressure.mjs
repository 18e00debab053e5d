// Load shedding: Fastify answers 503 while the event loop is overloaded, then recovers.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import underPressure from '@fastify/under-pressure';
import Fastify from 'fastify';

function block(ms) {
  for (const end = performance.now() + ms; performance.now() < end; );
}

async function shedsLoad(metric, limits) {
  const app = Fastify();
  await app.register(underPressure, { sampleInterval: 250, retryAfter: 7, ...limits });
  app.get('/', async () => 'served');
  const base = await app.listen({ port: 0, host: '127.0.0.1' });

  async function waitForStatus(status) {
    for (const deadline = Date.now() + 2500; Date.now() < deadline; await sleep(25)) {
      const res = await fetch(base);
      const body = await res.text();
      if (res.status === status) return { headers: res.headers, body };
    }
    assert.fail(`${metric}: never answered ${status}; last sample ${JSON.stringify(app.memoryUsage())}`);
  }

  // An idle server is still healthy after the first sample.
  await sleep(300);
  assert.equal((await waitForStatus(200)).body, 'served');
  const idle = app.memoryUsage();
  assert.ok(idle.heapUsed > 1e6 && idle.rssBytes > idle.heapUsed, 'memory figures are real');

  const hog = setInterval(block, 1, 100);
  const refused = await waitForStatus(503).finally(() => clearInterval(hog));
  assert.equal(refused.headers.get('retry-after'), '7');
  assert.equal(JSON.parse(refused.body).code, 'FST_UNDER_PRESSURE');
  // An empty histogram is reported as an infinite delay; that is not a measurement.
  assert.ok(Number.isFinite(app.memoryUsage()[metric]), `${metric} was measured`);

  await waitForStatus(200);
  await app.close();
}

await shedsLoad('eventLoopDelay', { maxEventLoopDelay: 40 });
await shedsLoad('eventLoopUtilized', { maxEventLoopUtilization: 0.9, eventLoopUtilizationMode: 'interval' });
console.log('ok under-pressure');
