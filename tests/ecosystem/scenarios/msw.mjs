// msw 3 intercepts fetch and http.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';

// A real server stands behind the mocked address, so a request that escapes the mock stays on loopback and is seen.
const real = http
  .createServer((_req, res) => res.end('REAL SERVER'))
  .listen(0, '127.0.0.1')
  .unref();
await once(real, 'listening');
const base = `http://127.0.0.1:${real.address().port}`;
const attempt = (f) =>
  Promise.race([
    f().catch((e) => `threw ${e.cause?.code ?? e.code ?? e.message}`),
    new Promise((r) => setTimeout(r, 3000, 'hung').unref()),
  ]);
const ask = async () => ({
  fetch: await attempt(async () => (await fetch(`${base}/a`)).text()),
  http: await attempt(
    () => new Promise((r, j) => http.get(`${base}/a`, async (m) => r((await m.toArray()).join(''))).on('error', j)),
  ),
});
const msw = await import('msw'),
  { setupServer } = await import('msw/node');
const server = setupServer(msw.http.get(`${base}/a`, () => msw.HttpResponse.text('mock')));
server.listen();
assert.deepEqual(await ask(), { fetch: 'mock', http: 'mock' });
server.close();
real.closeAllConnections();
console.log('ok msw');
