// Pins that a reset connection is an error and never a clean end of input, however many sockets are ready in that turn.
const net = require('node:net');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

async function run(count) {
  const outcomes = [];
  const server = net.createServer(async (socket) => {
    socket.on('error', () => {});
    socket.write('hello');
    socket.on('data', () => socket.write('ack'));
    outcomes.push(
      once(socket, 'end').then(
        () => 'clean end',
        (error) => error.code,
      ),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const clients = Array.from({ length: count }, () => net.connect(server.address().port, '127.0.0.1'));
  await Promise.all(clients.map((client) => once(client, 'data')));
  await sleep(20);
  for (const client of clients) {
    client.write('half of an upload');
    client.resetAndDestroy();
  }
  console.log(`${count} at once:`, [...new Set(await Promise.all(outcomes))].sort().join(', '));
  server.close();
}
run(1).then(() => run(8));
