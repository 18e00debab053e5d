// When the client goes away mid-exchange the response emits close without finish, and an unfinished upload errors with ECONNRESET.

import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const server = http.createServer();
await once(server.listen(0, '127.0.0.1'), 'listening');

async function leave(label, wire) {
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write(wire);
  const [req, res] = await once(server, 'request');
  const events = [];
  req
    .on('end', () => events.push('req end'))
    .on('error', (e) => events.push(`req error ${e.code}`))
    .resume();
  res.on('finish', () => events.push('res finish'));
  const closed = [req, res, req.socket].map((x) => new Promise((done) => x.on('close', done)));
  res.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('data: first\n\n');
  await once(client, 'data');
  client.destroy();
  await Promise.all(closed);
  await sleep(10);
  console.log(
    `${label}: ${events.join(', ')};`,
    'complete',
    req.complete,
    'ended',
    res.writableEnded,
    'destroyed',
    res.destroyed,
  );
  console.log('  late write:', await new Promise((done) => res.write('data: late\n\n', (e) => done(e?.code))));
}
await leave('event stream', 'GET / HTTP/1.1\r\nHost: a\r\n\r\n');
await leave('half an upload', 'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 50\r\n\r\nonly this');
server.close();
