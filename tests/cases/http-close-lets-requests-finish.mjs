// server.close drops idle keep-alive connections at once, lets a running request finish, and calls back only after the last one ends.

import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const server = http.createServer({ keepAliveTimeout: 60000 });
await once(server.listen(0, '127.0.0.1'), 'listening');

async function begin() {
  const req = http.get({ host: '127.0.0.1', port: server.address().port, agent: new http.Agent({ keepAlive: true }) });
  const body = once(req, 'response')
    .then(([res]) => text(res))
    .catch((e) => `failed ${e.code}`);
  const [, res] = await once(server, 'request');
  return { socket: req.socket, res, body };
}
const idle = await begin();
const busy = await begin();
const stuck = await begin();
idle.res.end('quick');
console.log('first:', await idle.body);

let calledBack = false;
const closed = new Promise((done) =>
  server.close((error) => {
    calledBack = true;
    done(error);
  }),
);
console.log('listening:', server.listening);
await once(idle.socket, 'close');
await sleep(30);
console.log('idle connection dropped, called back:', calledBack);
busy.res.end('slow but whole');
console.log('second:', await busy.body, '- called back:', calledBack);
server.closeAllConnections();
console.log('third:', await stuck.body);
console.log('close result:', await closed);
console.log('closing again:', await new Promise((done) => server.close((error) => done(error?.code))));
