// A waiting client request reports signal aborts, destroy and timeouts with distinct errors, and the server sees each disconnect.

import { once } from 'node:events';
import http from 'node:http';

const server = http.createServer();
await once(server.listen(0, '127.0.0.1'), 'listening');

async function attempt(label, options, giveUp) {
  const events = [];
  const req = http.get({ host: '127.0.0.1', port: server.address().port, agent: false, ...options });
  req.on('error', (e) => events.push(`error ${e.name} ${e.code} cause=${e.cause?.message}`));
  const closed = new Promise((done) => req.on('close', done));
  const [, res] = await once(server, 'request');
  const noticed = once(res, 'close');
  giveUp(req, events);
  await Promise.all([closed, noticed]);
  console.log(`${label}: ${events.join(', ')}`);
}
const controller = new AbortController();
await attempt('signal', { signal: controller.signal }, () => controller.abort(new Error('caller left')));
await attempt('destroy', {}, (req) => req.destroy());
await attempt('timeout', {}, (req, events) =>
  req.setTimeout(30, () => {
    events.push(`timeout destroyed=${req.destroyed}`);
    req.destroy(Object.assign(new Error('slow'), { code: 'TOO_SLOW' }));
  }),
);
server.close();
