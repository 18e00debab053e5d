// Two Socket.IO servers in forked processes act as one through the Redis adapter.
// needs: redis
const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { once } = require('node:events');

async function serve(name, key) {
  const { Server } = require('socket.io');
  const { createAdapter } = require('@socket.io/redis-adapter');
  const Redis = require('ioredis');
  const pub = new Redis(process.env.REDIS_URL);
  const sub = pub.duplicate();
  const http = require('node:http').createServer();
  const io = new Server(http, { adapter: createAdapter(pub, sub, { key }) });
  io.on('connection', (socket) => {
    socket.data.server = name;
    socket.on('join', (room, ack) => {
      socket.join(room);
      ack(process.pid);
    });
    socket.on('say', (room, message) => socket.to(room).emit('said', message));
    socket.on('census', async (ack) => ack((await io.fetchSockets()).map((s) => s.data.server).sort()));
    socket.on('poll', async (ack) => ack((await io.timeout(1000).emitWithAck('vote')).sort()));
  });
  await Promise.all([sub.ping(), once(http.listen(0, '127.0.0.1'), 'listening')]);

  // Losing the parent's channel is the signal to shut down.
  process.once('disconnect', async () => {
    await io.close();
    await Promise.all([pub.quit(), sub.quit()]);
  });
  process.send({ port: http.address().port });
}

async function main() {
  assert.ok(process.env.REDIS_URL, 'REDIS_URL is not set');
  const { io: connect } = require('socket.io-client');
  const key = randomUUID();
  const [east, west] = await Promise.all(
    ['east', 'west'].map(async (name) => {
      const child = fork(__filename, [name, key]);
      const [{ port }] = await once(child, 'message');
      const client = connect(`http://127.0.0.1:${port}`, { transports: ['websocket'] });
      client.on('vote', (ack) => ack(`${name} agrees`));
      assert.equal(await client.emitWithAck('join', 'lobby'), child.pid);
      return { child, client };
    }),
  );
  const next = (client, event) => new Promise((resolve) => client.once(event, resolve));

  east.client.emit('say', 'lobby', { text: 'héllo', bytes: Buffer.from([0, 128, 255]) });
  const heard = await next(west.client, 'said');
  assert.deepEqual([heard.text, [...Buffer.from(heard.bytes)]], ['héllo', [0, 128, 255]]);

  const received = [];
  await new Promise((resolve) => {
    east.client.on('said', (n) => received.push(n) === 200 && resolve());
    for (let n = 0; n < 200; n++) west.client.emit('say', 'lobby', n);
  });
  assert.deepEqual(received, [...Array(200).keys()]);

  assert.deepEqual(await east.client.emitWithAck('census'), ['east', 'west']);
  assert.deepEqual(await west.client.emitWithAck('poll'), ['east agrees', 'west agrees']);

  async function stop({ child, client }) {
    client.close();
    child.disconnect();
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  }
  await stop(west);
  assert.deepEqual(await east.client.emitWithAck('census'), ['east']);
  await stop(east);
  console.log('ok socket-io-redis');
}

if (process.argv[2]) serve(...process.argv.slice(2));
else main();
