const assert = require('node:assert/strict');
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { on, once } = require('node:events');
const { test } = require('node:test');
const { crash, startWorker, testPolicy } = require('../../support/cluster');

testPolicy(cluster.SCHED_NONE);

test('workers share a UDP port', async (t) => {
  const setup = { udp: true, listen: { address: '127.0.0.1', port: 0 } };
  const [[first, address], [second, same]] = await Promise.all([startWorker(setup), startWorker(setup)]);
  assert.deepEqual(same, address);
  await crash(first);
  const client = dgram.createSocket('udp4');
  t.after(() => client.close());
  client.send('?', address.port, address.address);
  assert.equal(`${(await once(client, 'message'))[0]}`, `${second.id}`);
});

test('a worker that closes a UDP socket leaves the queued datagrams to the others', async (t) => {
  const setup = { udp: true, quota: 2, listen: { address: '127.0.0.1', port: 0 } };
  const [[first, address], [second]] = await Promise.all([startWorker(setup), startWorker(setup)]);
  const client = dgram.createSocket('udp4');
  t.after(() => client.close());
  for (const worker of [first, second]) worker.kill('SIGSTOP');
  for (let i = 0; i < 4; i++) await new Promise((sent) => client.send('?', address.port, address.address, sent));
  for (const worker of [first, second]) worker.kill('SIGCONT');
  const ids = [];
  for await (const [id] of on(client, 'message')) if (ids.push(Number(id)) === 4) break;
  assert.deepEqual(ids.sort(), [first.id, first.id, second.id, second.id].sort());
});

test("a worker's life is told in order", async () => {
  const events = [];
  for (const name of ['fork', 'online', 'listening'])
    cluster.once(name, ({ state }) => events.push(`${name} ${state}`));
  const [[worker, { port }], [, address]] = await Promise.all([startWorker(), once(cluster, 'listening')]);
  assert.deepEqual(events, ['fork none', 'online online', 'listening listening']);
  assert.deepEqual(address, { addressType: 4, address: '127.0.0.1', port, fd: undefined });
  await crash(worker);
  assert.deepEqual([worker.isDead(), worker.isConnected(), cluster.workers], [true, false, {}]);
});
