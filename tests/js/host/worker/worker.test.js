const assert = require('node:assert/strict');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { SHARE_ENV, setEnvironmentData, Worker } = require('node:worker_threads');
const { runScript } = require('../../support/script.js');
const { nextMessage, outcomeOf, startWorker } = require('../../support/worker.js');

test('a worker knows its data, name, arguments and flags', async () => {
  setEnvironmentData('colour', 'red');
  const worker = startWorker(
    ({ parentPort, workerData, threadName, threadId, isMainThread, getEnvironmentData }) => {
      const { argv, execArgv } = process;
      const colour = getEnvironmentData('colour');
      parentPort.postMessage({ workerData, threadName, threadId, isMainThread, colour, argv: argv.slice(2), execArgv });
      process.exit(4);
    },
    { workerData: new Set([1]), name: 'one', argv: [5], execArgv: ['--no-warnings', '--'] },
  );
  const { threadId } = worker;
  const facts = { workerData: new Set([1]), threadName: 'one', threadId, isMainThread: false, colour: 'red' };
  const messages = [{ ...facts, argv: ['5'], execArgv: ['--no-warnings'] }];
  assert.deepEqual(await outcomeOf(worker), { messages, errors: [], status: 4 });
  assert.throws(() => new Worker('script.js'), { code: 'ERR_WORKER_PATH' });
  assert.throws(() => startWorker(() => {}, { execArgv: ['--title=x'] }), { code: 'ERR_WORKER_INVALID_EXEC_ARGV' });
});

test('an ES module worker may await at its top level', async () => {
  const source = `import { parentPort } from 'node:worker_threads'; parentPort.postMessage(await 42)`;
  assert.equal(await nextMessage(new Worker(new URL(`data:text/javascript,${source}`))), 42);
});

test('the environment is a copy that children inherit, unless it is shared', async () => {
  const main = ({ parentPort }) => {
    process.env.FROM_WORKER = 'yes';
    parentPort.postMessage(`${require('node:child_process').execSync('echo $FROM_WORKER')}`);
  };
  assert.equal(await nextMessage(startWorker(main)), 'yes\n');
  assert.equal(process.env.FROM_WORKER, undefined);
  await nextMessage(startWorker(main, { env: SHARE_ENV }));
  assert.equal(process.env.FROM_WORKER, 'yes');
});

test('an uncaught error keeps its class, properties and cause, and comes after earlier messages', async () => {
  const worker = startWorker(({ parentPort }) => {
    class QuotaError extends RangeError {}
    const cause = new AggregateError([Object.assign(new TypeError('inner'), { code: 'E_INNER' })], 'several');
    const error = Object.assign(new QuotaError('over', { cause }), { limit: 3, callback() {} });
    cause.outer = error;
    parentPort.postMessage('first');
    throw error;
  });
  const { messages, errors, status } = await outcomeOf(worker);
  const [error] = errors;
  assert.deepEqual([messages, status, error.message, { ...error }], [['first'], 1, 'over', { limit: 3 }]);
  assert.ok(error instanceof RangeError && error.cause instanceof AggregateError);
  assert.equal(error.constructor.name, 'QuotaError');
  assert.match(error.stack, /\[worker eval\]:\d+/);
  assert.ok(error.cause.errors[0] instanceof TypeError);
  assert.equal(error.cause.errors[0].code, 'E_INNER');
});

test('standard streams carry more than their window, in both directions', async () => {
  const worker = startWorker(() => process.stdin.pipe(process.stdout), { stdin: true, stdout: true });
  const line = `${'é'.repeat(999)}\n`;
  for (let i = 0; i < 300; i++) worker.stdin.write(line);
  worker.stdin.end();
  assert.equal(await text(worker.stdout), line.repeat(300));
});

test("all that a worker prints before process.exit() reaches the process's output", () => {
  const { stdout, stderr } = runScript(() => {
    const source = 'for (let i = 0; i < 20000; i++) console.log(i); console.error("end"); process.exit()';
    new (require('node:worker_threads').Worker)(source, { eval: true });
  });
  assert.equal(stdout, Array.from({ length: 20000 }, (_, i) => `${i}\n`).join(''));
  assert.equal(stderr, 'end\n');
});

test('threads share memory and wake each other', async () => {
  const cells = new Int32Array(new SharedArrayBuffer(8));
  const worker = startWorker(
    ({ parentPort, workerData: cells }) => {
      parentPort.postMessage('waiting');
      Atomics.wait(cells, 0, 0);
      cells[1] = cells[0] * 2;
    },
    { workerData: cells },
  );
  await nextMessage(worker);
  Atomics.store(cells, 0, 21);
  Atomics.notify(cells, 0);
  await once(worker, 'exit');
  assert.equal(cells[1], 42);
});

test('a busy worker answers questions about itself', async () => {
  const worker = startWorker(({ parentPort }) => {
    parentPort.postMessage('spinning');
    for (;;);
  });
  await nextMessage(worker);
  const before = worker.performance.eventLoopUtilization();
  const profile = await worker.startCpuProfile();
  assert.ok((await worker.getHeapStatistics()).used_heap_size > 0);
  assert.equal(JSON.parse(await profile.stop()).nodes[0].callFrame.functionName, '(root)');
  assert.equal(worker.performance.eventLoopUtilization(before).utilization, 1);
  await worker.terminate();
  await assert.rejects(worker.cpuUsage(), { code: 'ERR_WORKER_NOT_RUNNING' });
});

test('only a web-style worker has the globals of one', async () => {
  const probe = 'typeof self + typeof postMessage + typeof onmessage';
  const plain = new Worker(`require('node:worker_threads').parentPort.postMessage(${probe})`, { eval: true });
  assert.equal(await nextMessage(plain), 'undefined'.repeat(3));

  const { Worker: WebWorker } = require('gyre:worker');
  const web = new WebWorker(
    `data:text/javascript,postMessage(${probe}); onmessage = (e) => { throw new URIError(e.data) }`,
  );
  assert.equal((await nextMessage(web)).data, 'objectfunctionobject');
  web.postMessage('bad');
  const event = await new Promise((resolve) => {
    web.onerror = resolve;
  });
  assert.ok(event.error instanceof URIError);
  assert.equal(event.message, 'bad');
});
