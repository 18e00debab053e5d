// No descriptors left. tests/js/io/net/sockets.test.js has a plain server's side of this.

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { makeFolder } = require('../support/folder.js');
const { serve } = require('../support/http.js');
const { runLimited, setLimit } = require('../support/limits.js');
const { App, until } = require('../support/serving.js');

test('whatever needs a descriptor fails with EMFILE, leaks none, and works once there is one', async (t) => {
  const { target } = await serve(t, (_, response) => response.end());
  // The thread that writes the compile cache would take and free descriptors at its own pace.
  const env = { ...process.env, PORT: target.port, NODE_COMPILE_CACHE_READONLY: '1' };
  const { stdout } = await promisify(execFile)(
    'prlimit',
    ['--nofile=64', process.execPath, require.resolve('../../fixtures/faults/descriptors.js')],
    { cwd: makeFolder(t)(), env, timeout: 90_000 },
  );
  const found = JSON.parse(stdout);
  const expected = Object.fromEntries(Object.keys(found).map((name) => [name, ['EMFILE', 0]]));
  assert.deepEqual(found, { ...expected, worker: ['ERR_WORKER_INIT_FAILED', 0] });
});

test('with too few descriptors to start, gyre says so', () => {
  for (const flags of [[], ['--loops=1']]) {
    // With fewer, libuv aborts as it makes its pipe for signals.
    for (let limit = 9, status; status !== 0; limit++) {
      const child = runLimited(`nofile=${limit}`, [...flags, '-e', '0']);
      ({ status } = child);
      assert.equal(child.signal, null, `${flags} with ${limit}: ${child.stderr}`);
      if (status !== 0) assert.match(child.stderr, /too many open files|EMFILE/i, `${flags} with ${limit}`);
    }
  }
});

test('loops with no descriptors left keep their connections, wait without spinning, and recover', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const kept = await app.connect();
  const pids = (await app.loops()).map(({ pid }) => pid);
  const ticks = (pid) => fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  const cpuMs = () => pids.flatMap(ticks).reduce((a, b) => a + b) * 10;
  for (const pid of pids) setLimit(pid, 'nofile', 3);

  let answered = 0;
  const waiting = Array.from({ length: 8 }, () => app.get('/').finally(() => answered++));
  const before = cpuMs();
  await sleep(600);
  assert.ok(cpuMs() - before < 300, 'the loops are spinning');
  assert.deepEqual([answered, (await kept('/')).status], [0, 200]);

  for (const pid of pids) setLimit(pid, 'nofile', 1024);
  for (const { status } of await Promise.all(waiting)) assert.equal(status, 200);
  assert.equal(await app.total('restarts'), 0);
});

test('a supervisor with no descriptors left restarts a loop once it has some', async (t) => {
  const app = await App.start(t, ['--loops=1']);
  const [{ pid }] = await app.loops();
  setLimit(app.child.pid, 'nofile', 3);
  process.kill(pid, 'SIGKILL');
  await app.logged(/cannot start: .*EMFILE/);
  setLimit(app.child.pid, 'nofile', 1024);
  await until(async () => (await app.get('/')).pid !== pid);
});
