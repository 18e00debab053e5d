// A signal at any moment of start-up or shutdown ends gyre, and leaves no process behind.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { makeFolder } = require('../support/folder.js');
const { lineReader } = require('../support/lines.js');
const { startScript } = require('../support/script.js');
const { App } = require('../support/serving.js');

const SERVER = 'http.createServer().listen(0, "127.0.0.1", () => console.log("up"))';
const STEPS = 6;
const start = (script, flags) => startScript(script, { flags, killSignal: 'SIGKILL', timeout: 60_000 });

// 'close' waits for every process that holds the pipes, loops included.
async function endingOf(child) {
  const [status, signal] = await once(child, 'close');
  return signal ?? status;
}

for (const flags of [[], ['--loops=2']]) {
  test(`a signal during start-up is never lost ${flags}`, async () => {
    const began = performance.now();
    const measured = start(SERVER, flags);
    await once(measured.stdout, 'data');
    const startUp = performance.now() - began;
    measured.kill();

    for (const signal of ['SIGTERM', 'SIGINT']) {
      for (let step = 0; step < STEPS; step++) {
        const child = start(SERVER, flags);
        await sleep((startUp * 1.5 * step) / STEPS);
        child.kill(signal);
        const ending = await endingOf(child);
        assert.ok(ending === signal || (flags.length > 0 && ending === 0), `${signal} at step ${step}: ${ending}`);
      }
    }
  });
}

for (const [when, script] of Object.entries({
  "an 'exit' listener never returns": 'process.on("exit", () => { console.log("up"); for (;;); })',
  'a worker is stuck in a system call': `new worker_threads.Worker(
    'require("fs").writeSync(1, "up"); require("fs").readSync(0, Buffer.alloc(1))', { eval: true }).unref();
    process.on('exit', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0))`,
  'output is waiting for a reader': 'console.log("x".repeat(1e7)); process.exit()',
})) {
  test(`SIGTERM ends a shutdown in which ${when}`, async () => {
    const child = start(script, []);
    await once(child.stdout, 'readable');
    child.kill();
    assert.deepEqual(await once(child, 'exit'), [null, 'SIGTERM']);
  });
}

test('further signals do not cut a drain short, or start a reload', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  const answer = app.get('/wait?until=go');
  await app.said('waiting');
  for (const signal of ['SIGTERM', 'SIGHUP', 'SIGTERM']) {
    app.child.kill(signal);
    await sleep(20);
  }
  app.write('go');
  assert.deepEqual([(await answer).status, await app.ended], [200, [0, null]]);
  assert.doesNotMatch(app.log, /reloaded/);
});

test('SIGTERM during a reload ends both generations', async (t) => {
  const app = await App.start(t, ['--loops=2']);
  app.child.kill('SIGHUP');
  await app.logged(/reloading/);
  app.child.kill('SIGTERM');
  assert.deepEqual(await app.ended, [0, null]);
});

test('SIGUSR1 reaches a listener, and ends nothing without one', async (t) => {
  const at = makeFolder(t, {
    'app.js': `process.once('SIGUSR1', () => setImmediate(() => {
      process.kill(process.pid, 'SIGUSR1');
      setImmediate(console.log, 'survived');
    }));
    require('node:net').createServer().listen(0, '127.0.0.1', () => console.log('ready'));`,
  });
  for (const flags of [[], ['--loops=1'], ['--watch']]) {
    const child = spawn(process.execPath, ['--inspect-port=0', ...flags, at('app.js')]);
    t.after(() => child.kill());
    const nextLine = lineReader(child.stdout);
    assert.equal(await nextLine(), 'ready');
    child.kill('SIGUSR1');
    assert.equal(await nextLine(), 'survived');
  }
});
