const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { serve } = require('../../support/http.js');
const { startScript } = require('../../support/script.js');

const isActive = (object) => process._getActiveHandles().includes(object);

const OPENERS = {
  'a server': async () => {
    const server = net.createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  },
  'a UDP socket': async () => {
    const socket = dgram.createSocket('udp4');
    await once(socket.bind(0, '127.0.0.1'), 'listening');
    return socket;
  },
  'a watcher': async () => fs.watch(__filename),
  'a child': async () => spawn('cat'),
};

for (const [name, open] of Object.entries(OPENERS)) {
  test(`${name} is an active handle while it is open and referenced`, async () => {
    const object = await open();
    assert.equal(isActive(object), true);
    object.unref();
    assert.equal(isActive(object), false);
    object.ref();
    assert.equal(isActive(object), true);
    if (object.kill) object.kill();
    else object.close();
    await once(object, 'close');
    assert.equal(isActive(object), false);
  });
}

test('both ends of an HTTP connection are active handles, though no script asked for the socket', async (t) => {
  const server = await serve(t, (_, response) => response.end());
  const client = net.connect(server.target);
  client.write('GET / HTTP/1.1\r\nHost: h\r\n\r\n');
  await once(client, 'data');
  const accepted = process._getActiveHandles().find((handle) => handle.server === server);
  assert.equal(accepted.remotePort, client.localPort);
  assert.equal(isActive(client), true);
  client.destroy();
  await once(accepted, 'close');
  assert.deepEqual([client, accepted].map(isActive), [false, false]);
});

test('an idle forked child has its channel and its output streams', async () => {
  const report = () =>
    process.once('message', () => {
      process.on('disconnect', () => {});
      console.log();
      process.stderr.write('');
      process.send(process._getActiveHandles().map((handle) => handle.constructor.name));
    });
  const child = startScript(report, { stdio: ['pipe', 'pipe', 'pipe', 'ipc'] });
  child.send('report');
  const [names] = await once(child, 'message');
  child.disconnect();
  assert.deepEqual(names.sort(), ['Pipe', 'Socket', 'Socket']);
});
