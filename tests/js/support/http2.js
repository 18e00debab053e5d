const { once } = require('node:events');
const http2 = require('node:http2');
const { buffer } = require('node:stream/consumers');

/** Starts `server` on loopback until the test ends, and returns its origin. */
async function listen(t, server, scheme = 'http') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

/** A server with this 'stream' listener, and a client connected to it. */
async function pair(t, onStream, serverOptions = {}, clientOptions = {}) {
  const server = http2.createServer(serverOptions).on('stream', onStream);
  const client = http2.connect(await listen(t, server), clientOptions);
  t.after(() => client.close());
  return { server, client };
}

async function ask(client, headers = {}, body = undefined) {
  const stream = client.request(headers).end(body);
  const [[response], bytes] = await Promise.all([once(stream, 'response'), buffer(stream)]);
  return { headers: response, bytes, text: bytes.toString() };
}

module.exports = { ask, listen, pair };
