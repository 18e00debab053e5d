// With allowHalfOpen a socket can still reply after the peer's FIN; without it the writable side ends by itself.

import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

for (const allowHalfOpen of [true, false]) {
  const server = net.createServer({ allowHalfOpen });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  let answer = '';
  const clientClosed = once(
    client.on('data', (chunk) => {
      answer += chunk;
    }),
    'close',
  );
  client.end('question');

  const [socket] = await once(server, 'connection');
  socket.on('error', () => {});
  await sleep(30);
  let asked = '';
  await once(
    socket.on('data', (chunk) => {
      asked += chunk;
    }),
    'end',
  );
  await sleep(30);
  console.log(`allowHalfOpen=${allowHalfOpen} read=${asked} writable=${socket.writable} state=${socket.readyState}`);
  console.log('  late write:', await new Promise((done) => socket.write('answer', (e) => done(e ? e.code : 'sent'))));
  socket.end();
  await clientClosed;
  console.log('  client read', JSON.stringify(answer));
  server.close();
}
