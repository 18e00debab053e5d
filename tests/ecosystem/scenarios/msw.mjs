// msw 3 intercepts fetch and http.
import assert from 'node:assert/strict';
import { ask, base, real } from './support/real-server.mjs';

const msw = await import('msw'),
  { setupServer } = await import('msw/node');
const server = setupServer(msw.http.get(`${base}/a`, () => msw.HttpResponse.text('mock')));
server.listen();
assert.deepEqual(await ask(), { fetch: 'mock', http: 'mock' });
server.close();
real.closeAllConnections();
console.log('ok msw');
