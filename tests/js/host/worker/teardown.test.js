const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { issue } = require('../../support/certificates.js');
const { openDescriptors } = require('../../support/descriptors.js');
const ENDLESS = require('../../support/endless.js');
const { nextMessage, outcomeOf, startWorker } = require('../../support/worker.js');

const { key: KEY, cert: CERT } = issue({ altNames: ['127.0.0.1'], issuer: null });
Object.assign(process.env, { KEY, CERT });

const announcing = (main) => `(threads) => { threads.parentPort.postMessage(0); (${main})(threads) }`;

for (const [name, main] of Object.entries(ENDLESS)) {
  test(`terminate() leaves nothing open: ${name}`, async () => {
    const end = async (delay) => {
      const worker = startWorker(announcing(main));
      await nextMessage(worker);
      await sleep(delay);
      assert.equal(await worker.terminate(), 1);
    };
    // The first may open what the whole process shares.
    await end(60);
    const before = openDescriptors();
    await Promise.all([0, 5, 20, 40].map(end));
    assert.deepEqual(openDescriptors(), before);
  });
}

test('workers that end in turn, or are terminated at once, leave no descriptor', async () => {
  const before = openDescriptors();
  for (let i = 0; i < 10; i++) {
    await outcomeOf(startWorker(() => require('node:fs').openSync(process.execPath)));
    await startWorker(ENDLESS.loop).terminate();
  }
  assert.deepEqual(openDescriptors(), before);
});

for (const [name, fill] of Object.entries({
  'small objects': () => {
    for (let list = null; ; ) list = { list };
  },
  'one growing array': () => {
    for (const items = []; ; ) items.push(0.5);
  },
  'large strings': () => {
    for (const items = []; ; ) items.push('ab'.repeat(2e7).toUpperCase());
  },
})) {
  test(`a worker that fills its heap with ${name} ends with an error`, async () => {
    const { errors, status } = await outcomeOf(
      startWorker(fill, { resourceLimits: { maxOldGenerationSizeMb: 16, maxYoungGenerationSizeMb: 4 } }),
    );
    assert.deepEqual([errors.map((error) => error.code), status], [['ERR_WORKER_OUT_OF_MEMORY'], 1]);
  });
}

test('limits too small to work with never end the process', async () => {
  const resourceLimits = {
    maxOldGenerationSizeMb: 0.001,
    maxYoungGenerationSizeMb: 0.001,
    codeRangeSizeMb: 0.001,
    stackSizeMb: 0.001,
  };
  const { errors } = await outcomeOf(startWorker('function recur() { recur() }', { resourceLimits }));
  assert.equal(errors[0].message, 'Maximum call stack size exceeded');
});

// V8 drops whatever is thrown in these places, and would drop the termination too.
for (const [place, main] of Object.entries({
  'the tracking of rejections': ({ parentPort }) => {
    parentPort.postMessage(0);
    for (;;) Promise.reject(1).catch(() => {});
  },
  "the handler of a microtask's error": ({ parentPort }) => {
    process.on('uncaughtException', () => {
      for (parentPort.postMessage(0); ; );
    });
    queueMicrotask(() => JSON.parse(''));
    queueMicrotask(() => {
      for (;;);
    });
  },
  'the making of an error': ({ parentPort }) => {
    const fs = require('node:fs');
    Object.defineProperty(Error, 'stackTraceLimit', {
      get() {
        for (parentPort.postMessage(0); ; );
      },
    });
    for (;;) {
      try {
        fs.statSync('');
      } catch {}
    }
  },
})) {
  test(`terminate() is not lost in ${place}`, async () => {
    for (let round = 0; round < 4; round++) {
      const worker = startWorker(main);
      await nextMessage(worker);
      await sleep(2);
      assert.equal(await worker.terminate(), 1);
    }
  });
}

test('a worker that ends with a socket that is only bound closes it', async () => {
  const end = async () => {
    const worker = startWorker(({ parentPort }) => {
      globalThis.kept = new (require('node:net').BoundSocket)({ host: '127.0.0.1', port: 0 });
      parentPort.postMessage(0);
      for (;;);
    });
    await nextMessage(worker);
    await worker.terminate();
  };
  await end();
  const before = openDescriptors();
  await end();
  assert.deepEqual(openDescriptors(), before);
});
