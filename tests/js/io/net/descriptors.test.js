const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { openDescriptors } = require('../../support/descriptors.js');
const { makeFolder } = require('../../support/folder');

async function pair(t, where = { path: makeFolder(t)('pair.sock') }) {
  const server = net.createServer().listen(where);
  await once(server, 'listening');
  const client = net.connect({ ...where, port: server.address().port });
  const [accepted] = await once(server, 'connection');
  server.close();
  t.after(() => [client.destroy(), accepted.destroy()]);
  return [client, accepted];
}

test('descriptors arrive in order, each after its data, from a sender that closed its own', async (t) => {
  const at = makeFolder(t, { a: 'A', b: 'B', c: 'C' });
  const [sender, receiver] = await pair(t);
  let log = '';
  receiver.on('data', (data) => {
    log += `${data}`.replaceAll('.', '');
  });
  receiver.on('fd', (fd) => {
    log += fs.readFileSync(fd, 'utf8');
    fs.closeSync(fd);
  });
  assert.equal(sender.write('.'.repeat(1 << 20)), false);
  const same = Buffer.from('x');
  for (const [name, data, encoding] of [
    ['a', '31', 'hex'],
    ['b', same],
    ['c', same],
  ]) {
    const fd = fs.openSync(at(name));
    sender.write(data, encoding, fd);
    fs.closeSync(fd);
    sender.write('-');
  }
  sender.end();
  await once(receiver, 'close');
  assert.equal(log, '1A-xB-xC-');
});

test('a descriptor that is unheard or unsent is closed', async (t) => {
  const before = openDescriptors().length;
  for (const listenedOnce of [false, true]) {
    const [sender, receiver] = await pair(t);
    if (listenedOnce) receiver.on('fd', assert.fail).off('fd', assert.fail);
    sender.write('x', 'utf8', 2, () => sender.end());
    await Promise.all([once(receiver.resume(), 'close'), once(sender.resume(), 'close')]);
  }
  const [sender, receiver] = await pair(t);
  sender.cork();
  sender.write('x', 'utf8', 2);
  sender.destroy();
  receiver.destroy();
  assert.equal(openDescriptors().length, before);
});

test('another server takes over server.fd', async (t) => {
  const [sender, receiver] = await pair(t);
  const old = net.createServer();
  assert.equal(old.fd, null);
  await once(old.listen(0, '127.0.0.1'), 'listening');
  const { port } = old.address();
  sender.write('x', 'utf8', old.fd);
  old.close();
  const [fd] = await once(receiver, 'fd');
  const next = net.createServer((socket) => socket.end('new')).listenFD(fd);
  t.after(() => next.close());
  assert.equal(next.fd, fd);
  assert.equal((await net.connect(port, '127.0.0.1').toArray()).join(''), 'new');
});

test('what cannot be sent or served is refused', async (t) => {
  const [unix] = await pair(t);
  const [tcp] = await pair(t, { host: '127.0.0.1', port: 0 });
  assert.throws(() => tcp.write('x', 'utf8', 2), /only be sent over a Unix socket/);
  assert.throws(() => unix.write('', 'utf8', 2), /must not be empty/);
  assert.throws(() => unix.write('x', 'utf8', -1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => unix.write('x', 'utf8', 2 ** 30), { code: 'EBADF' });
  assert.throws(() => net.createServer().listenFD('3'), { code: 'ERR_INVALID_ARG_TYPE' });
  const [error] = await once(net.createServer().listenFD(2 ** 30), 'error');
  assert.equal(error.code, 'EINVAL');
});
