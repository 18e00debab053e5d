// What @mswjs/interceptors does to a socket. tests/ecosystem runs the package itself.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');

async function listen(t, onConnection) {
  const server = net.createServer({ allowHalfOpen: true }, onConnection).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  return { host: '127.0.0.1', port: server.address().port };
}

for (const Class of [net.Socket, tls.TLSSocket]) {
  test(`an interceptor plays the peer of a ${Class.name}, and nothing is dialled`, async (t) => {
    const target = await listen(t, () => assert.fail('a real connection was made'));
    const socket = new Class();
    socket._writeGeneric = (_isList, data, _encoding, done) => done(null, socket.push(`${data}`.toUpperCase()));
    socket.once('connectionAttempt', () => {
      socket._handle.connect = (request) => setImmediate(() => request.oncomplete(0));
      socket._handle.getpeername = (address) => Object.assign(address, { port: 1 });
    });
    await once(socket.connect(target), 'connect');
    socket._handle.onhandshakedone?.();
    socket.write('echo');
    assert.equal(`${(await once(socket, 'data'))[0]}`, 'ECHO');
    assert.deepEqual([socket.remotePort, Boolean(socket.secureConnecting)], [1, false]);
    await once(socket.destroy(), 'close');
  });
}

test("a socket that borrows another's handle finishes a write that the kernel cannot take at once", async (t) => {
  const real = net.connect(await listen(t, (peer) => peer.resume().on('end', () => peer.end(`${peer.bytesRead}`))));
  await once(real, 'connect');
  const socket = new net.Socket();
  socket._writeGeneric = socket._writeGeneric.bind(socket);
  socket._handle = real._handle;
  await once(socket.end(Buffer.alloc(1 << 24)), 'finish');
  assert.equal(await text(real), `${1 << 24}`);
});
