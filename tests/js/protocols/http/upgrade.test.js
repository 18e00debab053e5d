const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { serve } = require('../../support/http.js');
const { runScript } = require('../../support/script.js');

const SWITCHING = 'HTTP/1.1 101 Switching Protocols\r\n\r\n';

for (const [fault, framing, rest] of [
  ['is cut short', 'Content-Length: 6', 'ab'],
  ['has a bad chunk', 'Transfer-Encoding: chunked', 'zz\r\n'],
]) {
  test(`no HTTP answer follows the switch when an upgrade's body ${fault}`, async (t) => {
    const server = await serve(t, assert.fail);
    server.on('clientError', assert.fail);
    const client = net.connect(server.target);
    const received = text(client);
    client.write(`POST / HTTP/1.1\r\nHost: x\r\nConnection: upgrade\r\nUpgrade: chat\r\n${framing}\r\n\r\n`);
    const [request, socket] = await once(server, 'upgrade');
    const aborted = once(request, 'error');
    socket.write(SWITCHING, () => client.end(rest));
    assert.equal(await received, SWITCHING);
    assert.equal((await aborted)[0].code, 'ECONNRESET');
  });
}

for (const option of [
  'shouldUpgradeCallback: failOnce',
  'IncomingMessage: class extends http.IncomingMessage { failed = failOnce() }',
  'ServerResponse: class extends http.ServerResponse { failed = failOnce() }',
]) {
  test(`a later request gets no answer in the place of one whose ${option.split(':')[0]} threw`, () => {
    const { stdout } = runScript(`
      let calls = 0;
      const failOnce = () => assert(calls++ > 0);
      const server = http.createServer({ ${option} }, (request, response) => response.end(request.url));
      server.listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        client.write('GET /first HTTP/1.1\\r\\nHost: x\\r\\nConnection: upgrade\\r\\nUpgrade: chat\\r\\n\\r\\n');
        process.once('uncaughtException', () => client.end('GET /second HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n'));
        client.on('close', () => server.close(() => console.log('closed'))).pipe(process.stdout);
      });
    `);
    assert.equal(stdout, 'closed\n');
  });
}
