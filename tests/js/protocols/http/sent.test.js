// Whatever tells a script that its bytes are sent comes only after the kernel has them, however busy the loop is.

const assert = require('node:assert/strict');
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { once } = require('node:events');
const { finished } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { sendTogether } = require('../../support/busy.js');
const { exchange, serve } = require('../../support/http.js');
const { startScript } = require('../../support/script.js');

const get = (path, fields = '') => `GET /${path} HTTP/1.1\r\nHost: h\r\n${fields}\r\n`;

const WAYS_TO_HEAR = {
  "end()'s callback": (response, heard) => response.end('answer', heard),
  "write()'s callback": (response, heard) => response.write('answer', heard),
  "'finish'": (response, heard) => response.on('finish', heard).end('answer'),
  "'finish', listened for late": (response, heard) => response.end('answer').on('finish', heard),
  "'close'": (response, heard) => response.on('close', heard).end('answer'),
  'finished()': (response, heard) => finished(response.end('answer'), heard),
  'finished(), after the event': (response, heard) => {
    response.end('answer');
    process.nextTick(() => process.nextTick(() => finished(response, heard)));
  },
  writableLength: (response, heard) => response.end('answer').writableLength === 0 && heard(),
  "the socket's writableLength": (response, heard) => response.end('answer').socket.writableLength === 0 && heard(),
  "the callback of the socket's write()": ({ socket }, heard) => socket.write('answer', heard),
  'a replaced emit()': (response, heard) => {
    const { emit } = response;
    response.emit = (name) => (name === 'finish' ? heard() : emit.call(response, name));
    response.end('answer');
  },
  'a diagnostics channel': (response, heard) => {
    const listener = (message) => {
      if (message.response !== response) return;
      unsubscribe('http.server.response.finish', listener);
      heard();
    };
    subscribe('http.server.response.finish', listener);
    response.end('answer');
  },
};

for (const [name, answer] of Object.entries(WAYS_TO_HEAR)) {
  test(`${name} means that the kernel has the bytes`, async (t) => {
    const seen = Array.from({ length: 16 }, () => Promise.withResolvers());
    const server = await serve(t, ({ url }, response) => {
      const index = url.slice(1);
      answer(response, () => seen[index].resolve(clients[index].peek()));
    });
    const clients = await sendTogether(t, server, seen.length, get);
    for (const { promise } of seen) assert.match(await promise, /answer/);
  });
}

test('a busy server finishes each response before it starts the next request', async (t) => {
  const events = [];
  const server = await serve(t, async (_, response) => {
    events.push('request');
    response.on('finish', () => events.push('finish')).on('close', () => events.push('close'));
    response.end();
  });
  await Promise.all((await sendTogether(t, server, 16, (i) => get(i, 'Connection: close\r\n'))).map(text));
  assert.deepEqual(events, Array(16).fill(['request', 'finish', 'close']).flat());
});

test('close() waits for unwatched responses that the kernel had no room for', async (t) => {
  const body = 'x'.repeat(4000);
  let answered = 0;
  const server = await serve(t, (_, response) => {
    answered++;
    response.end(body);
  });
  const clients = await sendTogether(t, server, 8, () => get('').repeat(2500));
  for (let before = -1; answered !== before; await new Promise((done) => setTimeout(done, 50))) before = answered;
  server.close();
  const received = await Promise.all(clients.map((client) => buffer(client.on('error', () => {})).catch(() => '')));
  const whole = received.map((bytes) => `${bytes}`.split(`\r\n\r\n${body}`).length - 1);
  assert.equal(
    whole.reduce((sum, count) => sum + count),
    answered,
  );
});

const EXITING_SERVER = `
  const server = require('node:http').createServer((_, response) => {
    response.write('last words');
    process.exit();
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

for (const [where, start] of [
  ['the main thread', () => startScript(EXITING_SERVER)],
  ['a worker', () => new Worker(EXITING_SERVER, { eval: true, stdout: true })],
]) {
  test(`what was written in the tick of process.exit() leaves, in ${where}`, async () => {
    const port = Number.parseInt(await once(start().stdout, 'data'), 10);
    assert.match(await exchange({ target: { host: '127.0.0.1', port } }, get('')), /last words\r\n$/);
  });
}

test('a body that ends short of its length ends the connection, and no response follows it', async (t) => {
  const server = await serve(t, (_, response) => {
    response.writeHead(200, { 'Content-Length': 100 }).write('short');
    response.end();
  });
  assert.match(await exchange(server, get('a') + get('b')), /^HTTP[^s]*\r\n\r\nshort$/);
});

test('destroying a response that only the end of the connection would end resets it', async (t) => {
  const server = await serve(t, (_, response) => response.write('half', () => response.destroy()));
  await assert.rejects(exchange(server, 'GET / HTTP/1.0\r\n\r\n'), { code: 'ECONNRESET' });
});

test('a request behind the last response of a connection never runs', async (t) => {
  const ran = [];
  const server = await serve(t, ({ url }, response) => {
    ran.push(url);
    response.writeHead(200, { Connection: 'close' });
    if (url === '/now') response.end();
    else setImmediate(() => response.end());
  });
  for (const first of ['now', 'later']) await exchange(server, get(first) + get('behind'));
  assert.deepEqual(ran, ['/now', '/later']);
});
