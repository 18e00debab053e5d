// nock 15 intercepts fetch and http.
import assert from 'node:assert/strict';
import { ask, base, real } from './support/real-server.mjs';

const { default: nock } = await import('nock');
nock(base).get('/a').twice().reply(200, 'mock');
assert.deepEqual(await ask(), { fetch: 'mock', http: 'mock' });
nock.restore();
real.closeAllConnections();
console.log('ok nock');
