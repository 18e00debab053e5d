const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { io } = require('socket.io-client');
const { startExample } = require('../support/example.js');

test('hello-server answers curl, twice on one connection', async (t) => {
  const { url } = await startExample(t, 'hello-server.js');
  const output = execFileSync('curl', [
    '-sS',
    '--noproxy',
    '*',
    '--http1.1',
    '-w',
    '%{http_code} %{num_connects}\n',
    url,
    url,
  ]);
  assert.equal(`${output}`, 'Hello, world\n200 1\nHello, world\n200 0\n');
});

test('socket-io-chat passes a message from a polling guest to a WebSocket one', async (t) => {
  const { url } = await startExample(t, 'socket-io-chat/server.js');
  const next = (socket, event) => new Promise((resolve) => socket.once(event, resolve));
  const guests = [];
  for (const transport of ['polling', 'websocket']) {
    const guest = io(url, { transports: [transport], forceNew: true });
    t.after(() => guest.close());
    await next(guest, 'connect');
    guests.push(guest);
  }
  guests[0].emit('message', 'grüß dich');
  assert.deepEqual(await next(guests[1], 'message'), { from: 'Guest 1', text: 'grüß dich' });
});
