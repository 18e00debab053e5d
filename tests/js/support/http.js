const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');

/** A server on loopback that ends with the test. */
async function serve(t, handler, options = {}) {
  const server = http.createServer(options, handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return Object.assign(server, { target: { host: '127.0.0.1', port: server.address().port } });
}

/** Sends raw bytes, and returns all that comes back before the server closes, without Date lines. */
async function exchange(server, request) {
  const socket = net.connect(server.target);
  socket.write(request, 'latin1');
  return (await text(socket)).replace(/Date: .*\r\n/g, '');
}

async function fetchFrom(server, options = {}, body = undefined) {
  const [response] = await once(http.request({ ...server.target, agent: false, ...options }).end(body), 'response');
  return Object.assign(response, { body: await text(response) });
}

module.exports = { exchange, fetchFrom, serve };
