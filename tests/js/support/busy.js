const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { setImmediate: nextTurn } = require('node:timers/promises');

/**
 * Connects `count` clients, which read nothing until they are asked to, and sends `message` from each, so that
 * the server finds them all ready in one turn. peek() takes what the kernel has for a client at that moment.
 */
async function sendTogether(t, server, count, message) {
  const clients = Array.from({ length: count }, () => net.connect(server.address().port, '127.0.0.1').pause());
  t.after(() => clients.map((client) => client.destroy()));
  await Promise.all(clients.map((client) => once(client, 'connect')));
  while ((await new Promise((done) => server.getConnections((_, open) => done(open)))) < count) await nextTurn();
  const buffer = Buffer.alloc(65_536);
  for (const client of clients) {
    const { fd } = client._handle;
    client.peek = () => {
      try {
        return buffer.toString('latin1', 0, fs.readSync(fd, buffer));
      } catch (error) {
        if (error.code !== 'EAGAIN') throw error;
        return '';
      }
    };
  }
  for (const [index, client] of clients.entries()) client.write(message(index));
  return clients;
}

module.exports = { sendTogether };
