const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { issue } = require('../../support/certificates.js');
const { connectTls, listen, serveTls } = require('../../support/tls.js');

const identity = issue();
const payload = randomBytes(6 << 20);

async function assertEchoes(socket) {
  for (let at = 0, size = 1; at < payload.length; at += size, size = (size * 7 + 3) % 300_000) {
    socket.write(payload.subarray(at, at + size));
  }
  assert.ok((await buffer(socket.end())).equals(payload));
}

test('writes of all sizes arrive whole and in order', async (t) => {
  const { target } = await serveTls(t, { ...identity, allowHalfOpen: true });
  await assertEchoes(tls.connect(target));
});

test('a socket that is still connecting can carry TLS', async (t) => {
  const { target } = await serveTls(t, { ...identity, allowHalfOpen: true });
  const carrier = net.connect(target);
  await assertEchoes(tls.connect({ ...target, socket: carrier }));
  assert.equal(carrier.destroyed, true);
});

test('any duplex can carry TLS', async () => {
  const [near, far] = duplexPair();
  const accepted = new tls.TLSSocket(far, { isServer: true, ...identity });
  accepted.pipe(accepted);
  await assertEchoes(tls.connect({ socket: near, ca: identity.ca }));
});

test('TLS can carry TLS', async (t) => {
  const inner = tls.createServer(identity, (socket) => socket.pipe(socket));
  const { target } = await serveTls(t, { ...identity, allowHalfOpen: true }, (socket) =>
    inner.emit('connection', socket),
  );
  const socket = tls.connect({ ...target, socket: await connectTls(t, target) });
  assert.equal(socket.remotePort, target.port);
  await assertEchoes(socket);
});

test('a plain connection turns to TLS, with what was read ahead', async (t) => {
  const server = net.createServer((plain) => {
    plain.write('STARTTLS');
    plain.once('data', (hello) => {
      plain.pause().unshift(hello);
      new tls.TLSSocket(plain, { isServer: true, ...identity }).end('secure');
    });
  });
  const plain = net.connect(await listen(t, server));
  await once(plain, 'data');
  assert.equal(await text(tls.connect({ socket: plain, servername: 'localhost', ca: identity.ca })), 'secure');
});

test('a peer that does not read holds the writer back, and one that leaves fails the write', async (t) => {
  const { server, target } = await serveTls(t, identity, () => {});
  const [[accepted], socket] = await Promise.all([once(server, 'secureConnection'), connectTls(t, target)]);
  const written = new Promise((resolve) => socket.on('error', () => {}).write(Buffer.alloc(64 << 20), resolve));
  await once(accepted, 'readable');
  assert.ok(accepted.readableLength < 1 << 20);
  accepted.destroy();
  assert.ok((await written) instanceof Error);
});

test('a server that leaves in the handshake is an error', async (t) => {
  const target = await listen(
    t,
    net.createServer((socket) => socket.end().resume()),
  );
  await assert.rejects(connectTls(t, target), { code: 'ECONNRESET', message: /before secure TLS connection/ });
  await assert.rejects(once(tls.connect(target).end('early'), 'secureConnect'), { code: 'ECONNRESET' });
});
