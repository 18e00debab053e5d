const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { startScript } = require('../../support/script');

const connect = (script) => startScript(script, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });

async function listen(onConnection) {
  const server = net.createServer(onConnection).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

test("a channel's counted references add to its listeners, and can cancel them", async () => {
  const child = connect(() => {
    process.on('message', () => process.channel.unrefCounted());
    process.channel.unrefCounted();
    process.channel.refCounted();
    process.on('beforeExit', () => process.exit(7));
    setImmediate(() => process.send('waiting'));
  });
  await once(child, 'message');
  child.channel.refCounted();
  await new Promise((resolve, reject) => child.send('go', (error) => (error ? reject(error) : resolve())));
  assert.deepEqual(await once(child, 'exit'), [7, null]);
});

test('messages of any size come back whole and in order', async () => {
  const child = connect(() => process.on('message', (message) => process.send(message)));
  const sent = [null, 0, 'a\nb', { text: 'é€'.repeat(200_000) }, [true]];
  for (const message of sent) child.send(message);
  const received = [];
  for await (const [message] of on(child, 'message')) if (received.push(message) === sent.length) break;
  assert.deepEqual(received, sent);
  child.disconnect();
  assert.deepEqual(await once(child, 'close'), [0, null]);
  assert.equal((await new Promise((resolve) => child.send(1, resolve))).code, 'ERR_IPC_CHANNEL_CLOSED');
});

test('what was sent before disconnect() still arrives', async () => {
  const child = connect(() => {
    process.send('x'.repeat(2e6));
    process.disconnect();
  });
  assert.equal((await once(child, 'message'))[0].length, 2e6);
});

test("a message waits for a late listener, and the runtime's own never reach it", async () => {
  const child = connect(() => setTimeout(() => process.once('message', (message) => process.send(message)), 20));
  child.send({ cmd: 'NODE_SOMETHING' });
  child.send('early');
  assert.equal((await once(child, 'message'))[0], 'early');
});

test('a socket that a child holds still counts for its server', async () => {
  const child = connect(() => {
    process.once('message', (_, socket) => {
      socket.once('data', () => socket.end('from the child'));
      process.send('held');
    });
  });
  const server = await listen((socket) => child.send('socket', socket));
  const client = net.connect(server.address().port, '127.0.0.1');
  await once(child, 'message');
  assert.equal(await new Promise((resolve) => server.getConnections((_, count) => resolve(count))), 1);
  client.write('go');
  assert.equal(await text(client), 'from the child');
  await once(server.close(), 'close');
});

test('a child accepts connections on a server that it is sent', async () => {
  const child = connect(() => {
    process.once('message', (_, server) => {
      server.on('connection', (socket) => socket.end('accepted', () => server.close()));
      process.send('ready');
    });
  });
  const server = await listen();
  const { port } = server.address();
  child.send('server', server);
  await once(child, 'message');
  server.close();
  assert.equal(await text(net.connect(port, '127.0.0.1')), 'accepted');
});
