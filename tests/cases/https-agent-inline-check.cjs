// Pins that requests which each pass a new checkServerIdentity function leave no pile of idle sockets.
const https = require('node:https');
const tls = require('node:tls');
const { once } = require('node:events');

const { key, cert, ca } = require('../js/support/certificates.js').issue({ altNames: ['127.0.0.1'] });

async function main() {
  let open = 0;
  const server = https.createServer({ key, cert }, (_request, response) => setTimeout(() => response.end(), 1));
  server.on('connection', (socket) => {
    open++;
    socket.on('close', () => open--);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = new https.Agent({ keepAlive: true, maxSockets: 2, maxFreeSockets: 2, ca });
  for (let i = 0; i < 50; i++) {
    const checkServerIdentity = (host, peer) => tls.checkServerIdentity(host, peer);
    const [response] = await once(
      https.get({ host: '127.0.0.1', port: server.address().port, agent, checkServerIdentity }),
      'response',
    );
    await once(response.resume(), 'end');
  }
  await new Promise((resolve) => setTimeout(resolve, 200));
  console.log('at most 2 sockets are still open:', open <= 2);
  process.exit();
}
main();
