const assert = require('node:assert/strict');
const cluster = require('node:cluster');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { afterEach, test } = require('node:test');
const { makeFolder } = require('./folder');

/** Not cluster.workers, which forgets a worker that has been told to disconnect. */
const running = new Set();

const ANY_PORT = { host: '127.0.0.1', port: 0 };

/** Returns the worker, and its server's address or error code. */
async function startWorker(setup = {}) {
  const worker = cluster.fork({ SETUP: JSON.stringify({ listen: ANY_PORT, ...setup }) });
  running.add(worker.once('exit', () => running.delete(worker)));
  const [address] = await once(worker, 'message');
  return [worker, address];
}

const connect = (address) => (address.port ? net.connect(address.port, address.address) : net.connect(address));
const ask = async (address) => Number((await connect(address).toArray()).join(''));

function crash(worker) {
  worker.kill('SIGKILL');
  return Promise.all([once(worker.process, 'close'), worker.process.stdout.resume()]);
}

/** Fixes the policy of this process, and adds the tests that hold under either. */
function testPolicy(policy) {
  cluster.schedulingPolicy = policy;
  cluster.setupPrimary({ exec: require.resolve('../../fixtures/cluster/worker.js'), execArgv: [], silent: true });
  afterEach(() => Promise.all(running.values().map(crash)));

  test('port 0 is shared, outlives a crash, and closes with the last worker', async () => {
    const [first, address] = await startWorker();
    const [second, same] = await startWorker();
    assert.deepEqual(same, address);
    await crash(first);
    assert.equal(first.exitedAfterDisconnect, false);
    assert.equal(await ask(address), second.id);

    const [third, stillSame] = await startWorker();
    assert.deepEqual(stillSame, address);
    assert.deepEqual(await once(second.disconnect(), 'exit'), [0, null]);
    assert.equal(second.exitedAfterDisconnect, true);
    assert.equal(await ask(address), third.id);
    await new Promise((resolve) => cluster.disconnect(resolve));
    await assert.rejects(ask(address), { code: 'ECONNREFUSED' });
  });

  test("a Unix socket's file stays until its last worker has gone", async (t) => {
    const path = makeFolder(t)('shared.sock');
    const listen = { path, writableAll: true };
    const [[first, name], [second]] = await Promise.all([startWorker({ listen }), startWorker({ listen })]);
    assert.equal(name, path);
    assert.equal(fs.statSync(path).mode & 0o222, 0o222);
    await once(first.disconnect(), 'exit');
    assert.equal(await ask(path), second.id);
    await crash(second);
    assert.equal(fs.existsSync(path), false);
  });

  test('an exclusive port is not shared', async () => {
    const [, { port }] = await startWorker({ listen: { ...ANY_PORT, exclusive: true } });
    assert.equal((await startWorker({ listen: { ...ANY_PORT, port } }))[1], 'EADDRINUSE');
  });
}

module.exports = { ask, connect, crash, startWorker, testPolicy };
