const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { exchange, serve } = require('../../support/http.js');

async function receive(t, fields, insecureHTTPParser = true) {
  const reply = `HTTP/1.1 200 OK\r\n${fields}\r\n\r\n`;
  const server = net.createServer((socket) => socket.once('data', () => socket.end(reply))).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const request = http.get({ host: '127.0.0.1', port: server.address().port, agent: false, insecureHTTPParser });
  return (await once(request, 'response'))[0].resume().rawHeaders;
}

test('a folded field of a response is joined', async (t) => {
  const long = 'x'.repeat(300);
  const fields = `A: 1\r\n 2 \r\n \r\n\t${long}\r\nB:\r\n 3`;
  assert.deepEqual(await receive(t, fields), ['A', `1 2\t${long}`, 'B', '3']);
});

test('a fold is refused by default, as the first field, and in a field that frames the message', async (t) => {
  const refused = { code: 'HPE_INVALID_HEADER_TOKEN' };
  await assert.rejects(receive(t, 'A: 1\r\n 2', false), refused);
  for (const fields of [' 1', 'Content-Length: 1\r\n 0', 'Transfer-Encoding: gzip,\r\n chunked'])
    await assert.rejects(receive(t, fields), refused);
});

test('a fold in a request is always refused', async (t) => {
  const server = await serve(t, (_request, response) => response.end(), { insecureHTTPParser: true });
  assert.match(await exchange(server, 'GET / HTTP/1.1\r\nHost: a\r\nA: 1\r\n 2\r\n\r\n'), /^HTTP\/1.1 400/);
});
