const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { on, once } = require('node:events');
const { BlockList } = require('node:net');
const { test } = require('node:test');

const HOST = '127.0.0.1';

function bound(t, options) {
  const socket = dgram.createSocket({ type: 'udp4', ...options });
  t.after(() => socket[Symbol.asyncDispose]());
  return [socket, socket.bindSync({ address: HOST }).port];
}

const send = (socket, ...args) =>
  new Promise((resolve) => socket.send(...args, (error, size) => resolve(error ?? size)));

test('datagrams keep their bounds, order and sender', async (t) => {
  const [receiver, port] = bound(t);
  const [sender, senderPort] = bound(t);
  const texts = ['', 'é', 'x'.repeat(60_000), ...Array.from({ length: 40 }, (_, i) => `${i}`)];
  for (const text of texts) sender.send(text, port, HOST);
  for await (const [message, from] of on(receiver, 'message')) {
    assert.equal(`${message}`, texts.shift());
    assert.deepEqual(from, { address: HOST, family: 'IPv4', port: senderPort, size: message.length });
    if (texts.length === 0) break;
  }
});

test('a connected socket sends slices and lists', async (t) => {
  const [receiver, port] = bound(t);
  const [sender] = bound(t);
  sender.connect(port);
  await once(sender, 'connect');
  assert.equal(sender.remoteAddress().port, port);
  sender.send(Buffer.from('abcdef'), 1, 3);
  assert.equal(`${(await once(receiver, 'message'))[0]}`, 'bcd');
  sender.send(['a', Uint8Array.of(98)]);
  assert.equal(`${(await once(receiver, 'message'))[0]}`, 'ab');
  assert.throws(() => sender.send('a', port, HOST), { code: 'ERR_SOCKET_DGRAM_IS_CONNECTED' });
  sender.disconnect();
  assert.throws(() => sender.remoteAddress(), { code: 'ERR_SOCKET_DGRAM_NOT_CONNECTED' });
});

test('what is sent just before close() still leaves', async (t) => {
  const [receiver, port] = bound(t);
  const sender = dgram.createSocket('udp4');
  sender.send('last', port, HOST);
  sender.close();
  assert.equal(`${(await once(receiver, 'message'))[0]}`, 'last');
  assert.throws(() => sender.address(), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});

test('errors name the call and the address', async (t) => {
  const [socket, port] = bound(t);
  assert.equal((await send(socket, Buffer.alloc(70_000), port, HOST)).message, `send EMSGSIZE ${HOST}:${port}`);
  const rival = dgram.createSocket('udp4').bind(port, HOST);
  assert.equal((await once(rival, 'error'))[0].message, `bind EADDRINUSE ${HOST}:${port}`);
  rival.close();
  assert.throws(() => socket.setTTL(0), { message: 'setTTL EINVAL' });
});

test('a block list stops a send', async (t) => {
  const sendBlockList = new BlockList();
  sendBlockList.addAddress(HOST);
  const [socket, port] = bound(t, { sendBlockList });
  assert.equal((await send(socket, 'a', port, HOST)).code, 'ERR_IP_BLOCKED');
});
