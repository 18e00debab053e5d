// Oversized headers get 431 and malformed ones 400, and a clientError listener can send its own reply instead.

import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

const server = http.createServer((_req, res) => res.end('fine'));
await once(server.listen(0, '127.0.0.1'), 'listening');

const send = (header) =>
  new Promise((done) => {
    let seen = '';
    const client = net.connect(server.address().port, '127.0.0.1');
    client.write(`GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n${header}\r\n\r\n`);
    client
      .on('data', (chunk) => {
        seen += chunk;
      })
      .on('error', () => {});
    client.on('close', () => done(seen.split('\r\n')[0]));
  });
const samples = {
  '12 KB cookie': `Cookie: k=${'v'.repeat(12000)}`,
  '20 KB cookie': `Cookie: k=${'v'.repeat(20000)}`,
  'space in name': 'My Header: 1',
};
for (const [label, header] of Object.entries(samples)) console.log(label, '->', await send(header));
server.on('clientError', (error, socket) => socket.end(`HTTP/1.1 400 ${error.code}\r\n\r\n`));
for (const [label, header] of Object.entries(samples)) console.log(label, 'with listener ->', await send(header));
server.close();
