// A chat server: long polling upgraded to WebSocket, auth, rooms, acks, binary, reconnection.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from 'socket.io';
import { io as connect } from 'socket.io-client';

const http = createServer((_req, res) => res.end('plain http'));
const io = new Server(http);
io.use((socket, next) => next(socket.handshake.auth.name ? undefined : new Error('who are you?')));
io.on('connection', (socket) => {
  socket.on('join', (room, ack) => {
    socket.join(room);
    ack(socket.handshake.address);
  });
  socket.on('say', (room, text) => socket.to(room).emit('said', socket.handshake.auth.name, text));
  socket.on('reverse', ({ data }, ack) => ack({ data: Buffer.from(data).reverse() }));
});
await once(http.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${http.address().port}`;
const next = (emitter, event) => new Promise((resolve) => emitter.once(event, (...args) => resolve(args)));
const client = (name, options) => connect(url, { forceNew: true, auth: { name }, reconnectionDelay: 20, ...options });

const ada = client('ada');
assert.equal(ada.io.engine.transport.name, 'polling');
await Promise.all([next(ada, 'connect'), next(ada.io.engine, 'upgrade')]);
assert.equal(ada.io.engine.transport.name, 'websocket');
const bob = client('bob', { transports: ['polling'] });
const eve = client('eve', { transports: ['websocket'] });
const stranger = client('');
assert.equal((await next(stranger, 'connect_error'))[0].message, 'who are you?');

assert.equal(await ada.emitWithAck('join', 'kitchen'), '127.0.0.1');
await bob.emitWithAck('join', 'kitchen');
await eve.emitWithAck('join', 'garden');
eve.on('said', () => assert.fail('a message left its room'));
ada.emit('say', 'kitchen', 'grüß dich 👋');
assert.deepEqual(await next(bob, 'said'), ['ada', 'grüß dich 👋']);

// Binary travels as frames over WebSocket and as base64 over polling.
const data = randomBytes(200_000);
for (const socket of [ada, bob]) {
  const reply = await socket.emitWithAck('reverse', { data });
  assert.ok(Buffer.from(reply.data).reverse().equals(data));
}

for (const socket of [ada, bob, eve]) socket.on('roll-call', (ack) => ack(socket.auth.name));
assert.deepEqual((await io.timeout(2000).emitWithAck('roll-call')).sort(), ['ada', 'bob', 'eve']);
await assert.rejects(ada.timeout(50).emitWithAck('unanswered'), /timed out/);

// The same port still serves the application and the compressed browser bundle.
assert.equal(await (await fetch(url)).text(), 'plain http');
assert.match(await (await fetch(`${url}/socket.io/socket.io.min.js`)).text(), /Socket\.IO v4/);

const oldId = eve.id;
io.sockets.sockets.get(oldId).conn.close();
await next(eve, 'connect');
assert.notEqual(eve.id, oldId);

for (const socket of [ada, bob, eve, stranger]) socket.close();
await io.close();
console.log('ok socket-io');
