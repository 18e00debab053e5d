const assert = require('node:assert/strict');
const cluster = require('node:cluster');
const { once } = require('node:events');
const { test } = require('node:test');
const { ask, connect, crash, startWorker, testPolicy } = require('../../support/cluster');
const { openDescriptors } = require('../../support/descriptors.js');

testPolicy(cluster.SCHED_RR);

test('workers take turns', async () => {
  const [first, address] = await startWorker();
  const [second] = await startWorker();
  assert.deepEqual([await ask(address), await ask(address)], [first.id, second.id]);
});

test('a connection on offer to a worker that dies goes to another, and nothing leaks', async () => {
  const before = openDescriptors().length;
  const [frozen, address] = await startWorker();
  const [healthy] = await startWorker();
  frozen.send('freeze');
  await once(frozen.process.stdout, 'data');
  const [onOffer, ...others] = Array.from({ length: 200 }, () => ask(address));
  assert.deepEqual(new Set(await Promise.all(others)), new Set([healthy.id]));
  await crash(frozen);
  assert.equal(await onOffer, healthy.id);
  await crash(healthy);
  assert.equal(openDescriptors().length, before);
});

test('a connection waits for a worker with room', async () => {
  const [worker, address] = await startWorker({ maxConnections: 1, hold: true });
  const admitted = connect(address);
  await once(admitted, 'data');
  const waiting = connect(address);
  await once(waiting, 'connect');
  admitted.end();
  assert.equal(`${await once(waiting, 'data')}`, `${worker.id}`);
  waiting.destroy();
});
