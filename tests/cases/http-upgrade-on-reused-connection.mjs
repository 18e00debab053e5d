// An upgrade on a connection that already served a request hands over the early bytes and a socket that works both ways.

import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

const server = http.createServer((_req, res) => res.end('plain;'));
server.on('upgrade', (req, socket, head) => {
  console.log('upgrade', req.url, req.headers.upgrade, 'head', JSON.stringify(String(head)));
  socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: shout\r\n\r\nready;');
  socket.on('data', (chunk) => socket.write(String(chunk).toUpperCase()));
  socket.on('end', () => socket.end('farewell;'));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const client = net.connect(server.address().port, '127.0.0.1');
async function reply() {
  let seen = '';
  while (!seen.endsWith(';')) seen += (await once(client, 'data'))[0];
  const parts = seen.split('\r\n');
  console.log('client got', parts.length > 1 ? `${parts[0]} / ${parts.at(-1)}` : seen);
}
client.write('GET /page HTTP/1.1\r\nHost: a\r\n\r\n');
await reply();
client.write('GET /live HTTP/1.1\r\nHost: a\r\nConnection: keep-alive, Upgrade\r\nUpgrade: shout\r\n\r\nearly');
await reply();
client.write('not http at all;');
await reply();
client.end();
await reply();
server.close(() => console.log('server closed'));
