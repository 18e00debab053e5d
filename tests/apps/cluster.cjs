// Express on two cluster workers sharing a port: a crash, a restart, a graceful shutdown.
const assert = require('node:assert/strict');
const cluster = require('node:cluster');
const http = require('node:http');
const { once } = require('node:events');

function serve() {
  const app = require('express')();
  app.get('/', (_req, res) => res.json({ pid: process.pid, slot: process.env.SLOT }));
  app.get('/slow', (_req, res) => {
    process.send({ busy: true });
    setTimeout(() => res.json({ pid: process.pid }), 200);
  });
  // In a cluster, every worker that asks for port 0 is given the same port.
  app.listen(0, '127.0.0.1');
}

async function main() {
  const slots = new Map();
  function start(slot) {
    const worker = cluster.fork({ SLOT: slot });
    slots.set(slot, worker);
    worker.once('exit', (_code, signal) => {
      if (signal === 'SIGKILL') start(slot);
    });
    return once(worker, 'listening');
  }
  const [[{ port }], [second]] = await Promise.all([start('a'), start('b')]);
  assert.equal(second.port, port, 'the workers share one port');

  async function get(path) {
    const [res] = await once(http.get({ host: '127.0.0.1', port, path, agent: false }), 'response');
    return JSON.parse(Buffer.concat(await res.toArray()));
  }
  async function bothWorkersServe() {
    const pids = {};
    for (let i = 0; i < 30; i++) {
      const { slot, pid } = await get('/');
      pids[slot] = pid;
    }
    assert.deepEqual(pids, { a: slots.get('a').process.pid, b: slots.get('b').process.pid });
  }
  await bothWorkersServe();

  const victim = slots.get('a');
  const replaced = once(cluster, 'listening');
  victim.process.kill('SIGKILL');
  assert.deepEqual(await once(victim, 'exit'), [null, 'SIGKILL']);
  assert.equal(victim.exitedAfterDisconnect, false);
  assert.equal((await get('/')).slot, 'b', 'the survivor serves during the restart');
  const [replacement, address] = await replaced;
  assert.equal(address.port, port);
  assert.notEqual(replacement.process.pid, victim.process.pid);
  await bothWorkersServe();

  // A request in flight is answered before its worker leaves.
  const slow = get('/slow');
  const [busy, message] = await once(cluster, 'message');
  assert.deepEqual(message, { busy: true });
  const exits = [...slots.values()].map((worker) => once(worker, 'exit'));
  cluster.disconnect();
  assert.equal((await slow).pid, busy.process.pid);
  assert.deepEqual(await Promise.all(exits), [
    [0, null],
    [0, null],
  ]);
  assert.equal(busy.exitedAfterDisconnect, true);
  console.log('ok cluster');
}

if (cluster.isPrimary) main();
else serve();
