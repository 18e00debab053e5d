const assert = require('node:assert/strict');
const { createHook } = require('node:async_hooks');
const { spawn } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');

test('createHook() sees each handle from when it opens until it closes', async (t) => {
  const open = new Map();
  const hook = createHook({
    init: (id, type, _trigger, resource) =>
      resource.hasRef && type.endsWith('WRAP') && open.set(id, { type, resource }),
    destroy: (id) => open.delete(id),
  }).enable();
  t.after(() => hook.disable());
  const referenced = () => [...open.values()].flatMap(({ type, resource }) => (resource.hasRef() ? [type] : []));

  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  const [accepted] = await once(server, 'connection');
  const udp = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  await once(udp, 'listening');
  const watcher = fs.watch(__filename);
  const child = spawn('true', { stdio: 'ignore' });
  assert.deepEqual(referenced(), ['TCPSERVERWRAP', 'TCPWRAP', 'TCPWRAP', 'UDPWRAP', 'FSEVENTWRAP', 'PROCESSWRAP']);
  server.unref();
  assert.ok(!referenced().includes('TCPSERVERWRAP'));

  for (const socket of [client, accepted]) socket.destroy();
  for (const each of [server, udp, watcher]) each.close();
  await once(child, 'close');
  await setImmediate();
  await setImmediate();
  assert.deepEqual([...open.values()], []);
});
