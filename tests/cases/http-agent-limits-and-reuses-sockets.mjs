// A keep-alive agent queues requests beyond maxSockets, reuses its connections and parks them when idle.

import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

let connections = 0;
const held = [];
let peak = 0;
const server = http
  .createServer((req, res) => {
    if (req.url === '/now') return res.end('ok');
    peak = Math.max(peak, held.push(res));
    if (held.length === 2) setTimeout(() => held.splice(0).forEach((r) => void r.end('ok')), 30);
  })
  .on('connection', () => connections++);
await once(server.listen(0, '127.0.0.1'), 'listening');

const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
const count = (table) => Object.values(table).flat().length;
async function get(path) {
  const req = http.get({ host: '127.0.0.1', port: server.address().port, path, agent });
  const [res] = await once(req, 'response');
  await once(res.resume(), 'end');
  return req;
}
const burst = Array.from({ length: 6 }, () => get('/held'));
console.log('queued', count(agent.requests));
await Promise.all(burst);
await sleep(10);
console.log('peak', peak, 'connections', connections, 'parked', count(agent.freeSockets));
console.log('later request reused a socket:', (await get('/now')).reusedSocket, 'connections', connections);
agent.destroy();
server.close();
