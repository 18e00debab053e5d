// When the peer closes during the TLS handshake an https request emits exactly one 'error', so a once() listener is enough.
const https = require('node:https'),
  net = require('node:net');
const { once } = require('node:events');
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
const server = net
  .createServer((socket) => socket.once('data', () => socket.end()))
  .listen(0, '127.0.0.1', async () => {
    const options = { host: '127.0.0.1', port: server.address().port };
    await new Promise((done) =>
      https
        .get(options)
        .on('error', (error) => console.log('error', error.code, error.message))
        .on('close', done),
    );
    const req = https.get(options);
    const closed = new Promise((done) => req.on('close', done));
    await once(req, 'response').catch((error) => console.log('awaited', error.code));
    await closed;
    server.close();
  });
