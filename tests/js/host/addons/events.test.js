const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { addonPath } = require('../../support/addon');
const { makeFolder } = require('../../support/folder');
const { runScript } = require('../../support/script');
const { nextMessage, startWorker } = require('../../support/worker');

const addon = require(addonPath('events'));
const storage = new AsyncLocalStorage();
const LOAD = `const addon = require(${JSON.stringify(addonPath('events'))});`;
const ENDING = 'second hook\nfirst hook\nasynchronous hook\nfinalizer\ninstance data\n';

/** Runs `main` with the addon in a new gyre, and returns its status and output. */
function run(main, options) {
  const { status, stdout } = runScript(`${LOAD} (${main})(addon)`, options);
  return [status, stdout];
}

test('work runs on the pool, and completes in the context that made it', async () => {
  const square = (number) =>
    new Promise((resolve) =>
      storage.run(number, addon.square, (result) => resolve([storage.getStore(), result]), number, 0),
    );
  assert.deepEqual(await Promise.all([3, 4].map(square)), [
    [3, 9],
    [4, 16],
  ]);
});

test('work that has not started can be cancelled', (t) => {
  const cwd = makeFolder(t)();
  execFileSync('mkfifo', ['fifo'], { cwd });
  const main = (addon) => {
    // Opening a FIFO holds the pool's only thread until the other end is opened.
    const fs = require('node:fs');
    fs.open('fifo', 'r', () => {});
    addon.square((result) => console.log(String(result)), 3, 1);
    fs.openSync('fifo', 'w');
  };
  assert.deepEqual(run(main, { cwd, env: { ...process.env, UV_THREADPOOL_SIZE: '1' } }), [0, '-11\n']);
});

for (const [scoped, expected] of [
  [0, ['stored undefined', 'tick', 'stored returned', 'tick']],
  [1, ['stored undefined', 'stored returned', 'tick', 'tick']],
]) {
  test(`ticks run after ${scoped ? 'the outermost callback scope' : 'each napi_make_callback'}`, async () => {
    const seen = [];
    const { promise, resolve } = Promise.withResolvers();
    const callback = (previous) => {
      seen.push(`${storage.getStore()} ${previous}`);
      process.nextTick(() => seen.push('tick') === 4 && resolve());
      return 'returned';
    };
    storage.run('stored', addon.fromTimer, callback, scoped);
    await promise;
    assert.deepEqual(seen, expected);
  });
}

test('threads wait for room in a queue, and nothing is lost', async () => {
  let sum = 0;
  const add = (item) => {
    sum += item * storage.getStore();
  };
  const dropped = await new Promise((resolve) => storage.run(1, addon.produce, add, resolve, 100, 0));
  assert.deepEqual([sum, dropped], [2 * 4950, 0]);
});

test('a full queue refuses, and an aborted one hands back what it holds', async () => {
  const { promise, resolve } = Promise.withResolvers();
  assert.deepEqual(addon.overfillAndAbort(assert.fail, resolve), [0, 15, 0, 16, 16]);
  assert.equal(await promise, 1);
});

test('an unreferenced queue lets the program end', () => {
  assert.deepEqual(
    run((addon) => addon.produce(Number, Number, 1e9, 1)),
    [0, ''],
  );
});

test('what a callback throws is uncaught', () => {
  const main = (addon) => {
    process.on('uncaughtException', (error) => console.log(error.message));
    process.on('warning', (warning) => console.log(warning.code));
    const thrower = (message, then) => () => {
      then?.();
      throw new Error(message);
    };
    addon.uncaught(new Error('fatal'));
    addon.square(
      thrower('work', () => addon.overfillAndAbort(Number, thrower('queue'))),
      1,
      0,
    );
  };
  assert.deepEqual(run(main), [0, 'fatal\nwork\nDEP0168\n']);
  assert.deepEqual(run(main, { flags: ['--force-node-api-uncaught-exceptions-policy'] }), [0, 'fatal\nwork\nqueue\n']);
});

test('hooks and then finalizers run when a program runs out of work, or a worker ends', () => {
  const narrate = `${LOAD} addon.narrateEnding(globalThis);`;
  const inWorker = (code) => `new (require('node:worker_threads').Worker)(${JSON.stringify(code)}, { eval: true })`;
  const exit = `${narrate} process.exit()`;
  const outputs = [narrate, exit, inWorker(narrate), inWorker(exit)].map((script) => runScript(script).stdout);
  assert.deepEqual(outputs, [ENDING, '', ENDING, ENDING]);
});

test('a worker can be terminated with work and threads in flight', async () => {
  const main = ({ parentPort, workerData }) => {
    const addon = require(workerData);
    const again = () => addon.square(again, 2, 0);
    again();
    addon.produce((item) => item === 5 && parentPort.postMessage('busy'), Number, 1e9, 0);
  };
  for (let round = 0; round < 4; round++) {
    const worker = startWorker(main, { workerData: addonPath('events') });
    assert.equal(await nextMessage(worker), 'busy');
    assert.equal(await worker.terminate(), 1);
  }
});

test('a reference can be deleted after its worker has ended', () => {
  const main = `${LOAD} addon.keepStatically(Number)`;
  const { status } = runScript(
    `const next = (left) => new (require('node:worker_threads').Worker)(${JSON.stringify(main)}, { eval: true })
       .on('exit', () => left && next(left - 1));
     next(3)`,
    { env: { ...process.env, MALLOC_PERTURB_: '85' } },
  );
  assert.equal(status, 0);
});

test("a worker's end waits for an addon's own requests to libuv, before the finalizers", () => {
  const main = `${LOAD} addon.narrateEnding(globalThis); addon.queueOnLoop(Number); process.exit()`;
  const { status, stdout } = runScript(
    `new (require('node:worker_threads').Worker)(${JSON.stringify(main)}, { eval: true })`,
  );
  assert.equal(status, 0);
  assert.match(stdout, /request\n.*finalizer\n/s);
});

test("an addon's exit handlers run last, however the program ends", () => {
  const start = `${LOAD} addon.narrateEnding(globalThis); addon.narrateExit();`;
  const outputs = ['', 'process.exit()', 'throw 1'].map((ending) => runScript(start + ending).stdout);
  assert.deepEqual(outputs, [`${ENDING}exit handler\n`, 'exit handler\n', 'exit handler\n']);
});

test("unreferenced workers have ended before the main thread's hooks run", () => {
  const main = `${LOAD} addon.narrateEnding(globalThis); require('node:worker_threads').parentPort.postMessage(0); for (;;);`;
  const { stdout } = runScript(`${LOAD} addon.narrateEnding(globalThis);
    const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(main)}, { eval: true });
    worker.once('message', () => worker.unref())`);
  assert.equal(stdout, ENDING + ENDING);
});
