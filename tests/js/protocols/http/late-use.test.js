// What a handler does with its request once the response is on its way.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const { exchange, serve } = require('../../support/http.js');

const HEAD = 'POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 3\r\n\r\n';

const READERS = {
  'a listener': (request, take) => request.on('data', take),
  'a pipe': (request, take) => request.pipe(new PassThrough()).on('data', take),
  'a listener that pauses': (request, take) => {
    request.on('data', take).pause();
    setImmediate(() => request.resume());
  },
};

for (const [name, read] of Object.entries(READERS)) {
  for (const isBodyLate of [false, true]) {
    test(`${name}, added just after end(), gets ${isBodyLate ? 'a later' : 'the'} body`, async (t) => {
      const body = Promise.withResolvers();
      const server = await serve(t, (request, response) => {
        let received = '';
        response.end();
        read(request, (chunk) => (received += chunk));
        request.on('close', () => body.resolve(received));
      });
      const socket = net.connect(server.target);
      t.after(() => socket.destroy());
      socket.write(isBodyLate ? HEAD : `${HEAD}abc`);
      await once(socket, 'data');
      if (isBodyLate) socket.write('abc');
      assert.equal(await body.promise, 'abc');
    });
  }
}

test('a socket that is first asked for after it has closed still names its server', async (t) => {
  let kept;
  const server = await serve(t, (request, response) => {
    kept = request;
    response.end();
  });
  await exchange(server, 'GET / HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n');
  assert.equal(kept.socket.destroyed, true);
  assert.equal(kept.socket.server, server);
});
