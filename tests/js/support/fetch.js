const { once } = require('node:events');
const net = require('node:net');
const http = require('./http');

/** An HTTP server with its `url`, and a count of the connections that it has had. */
async function serve(t, handler, options) {
  const server = await http.serve(t, handler, options);
  server.on('connection', () => server.accepted++);
  return Object.assign(server, { accepted: 0, url: `http://127.0.0.1:${server.target.port}/` });
}

/** Calls `answer(socket, n)` for the nth request on each connection, counting from 0. */
async function serveRaw(t, answer) {
  const sockets = [];
  const server = net.createServer((socket) => {
    let count = 0;
    sockets.push(socket.on('error', () => {}));
    socket.on('data', (bytes) => /^[A-Z]+ \//.test(bytes) && answer(socket, count++));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { sockets, url: `http://127.0.0.1:${server.address().port}/` };
}

const fetchText = async (...args) => (await fetch(...args)).text();

/** For assert.rejects(): one of fetch's own errors, whose cause has this code or message. */
const failure = (message, cause) => (error) =>
  error instanceof TypeError && error.message === message && [error.cause.code, error.cause.message].includes(cause);

module.exports = { failure, fetchText, serve, serveRaw };
