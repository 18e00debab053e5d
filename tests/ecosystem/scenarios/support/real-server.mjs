import { once } from 'node:events';
import http from 'node:http';

// A real server stands behind the mocked address, so a request that escapes the mock stays on loopback and is seen.
export const real = http
  .createServer((_req, res) => res.end('REAL SERVER'))
  .listen(0, '127.0.0.1')
  .unref();
await once(real, 'listening');
export const base = `http://127.0.0.1:${real.address().port}`;
const attempt = (f) =>
  Promise.race([
    f().catch((e) => `threw ${e.cause?.code ?? e.code ?? e.message}`),
    new Promise((r) => setTimeout(r, 3000, 'hung').unref()),
  ]);
export const ask = async () => ({
  fetch: await attempt(async () => (await fetch(`${base}/a`)).text()),
  http: await attempt(
    () => new Promise((r, j) => http.get(`${base}/a`, async (m) => r((await m.toArray()).join(''))).on('error', j)),
  ),
});
