const { once } = require('node:events');
const tls = require('node:tls');

/** Listens until the test ends, and then drops every connection. */
async function listen(t, server) {
  const sockets = new Set();
  server.on('secureConnection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { host: '127.0.0.1', port: server.address().port };
}

/** A TLS server that echoes, unless given a listener. `target` is what a client needs to trust and reach it. */
async function serveTls(t, options, onSecure = (socket) => socket.pipe(socket)) {
  const server = tls.createServer({ ...options, ca: options.requestCert && options.ca }, onSecure);
  return { server, target: { ...(await listen(t, server)), servername: 'localhost', ca: options.ca } };
}

async function connectTls(t, options) {
  const socket = tls.connect(options);
  t.after(() => socket.destroy());
  await once(socket, 'secureConnect');
  return socket;
}

module.exports = { connectTls, listen, serveTls };
