const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { nextMessage, outcomeOf, startWorker } = require('../support/worker.js');

function openDescriptors() {
  // The one that reads the folder is gone by now.
  const paths = fs.readdirSync('/proc/self/fd').map((fd) => `/proc/self/fd/${fd}`);
  return paths.filter((path) => fs.existsSync(path)).map((path) => fs.readlinkSync(path));
}

// Each goes on for ever, and spends its time in one part of the runtime.
const ENDLESS = {
  loop: () => {
    for (;;);
  },
  'Atomics.wait': () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  microtasks: async () => {
    for (;;) await null;
  },
  vm: () => {
    for (;;) require('node:vm').runInNewContext('[1, 2].map(String)', {}, { timeout: 1000 });
  },
  files: async () => {
    const fs = require('node:fs');
    fs.watch(process.execPath);
    globalThis.kept = await fs.promises.open(process.execPath);
    for (;;) {
      fs.open(process.execPath, (_, fd) => fs.close(fd));
      await (await fs.promises.opendir('/')).close();
    }
  },
  'compression and hashes': async () => {
    const { promisify } = require('node:util');
    const crypto = require('node:crypto');
    for (;;) {
      crypto.createHash('sha256').update(await promisify(require('node:zlib').gzip)(crypto.randomBytes(9999)));
      await promisify(crypto.pbkdf2)('a', 'b', 50, 8, 'sha1');
    }
  },
  serialisers: () => {
    const v8 = require('node:v8');
    v8.startCpuProfile();
    v8.startHeapProfile();
    new v8.GCProfiler().start();
    const kept = [new v8.Serializer(), new v8.Deserializer(v8.serialize({ a: {} }))];
    kept[0].writeValue({ a: [] });
    kept[1].readHeader();
    kept[1].readValue();
    for (;;) {
      const { port1 } = new MessageChannel();
      structuredClone([new Blob(['x']), port1, v8.deserialize(v8.serialize(Buffer.alloc(9)))], { transfer: [port1] });
    }
  },
  sockets: () => {
    const http = require('node:http');
    require('node:dgram').createSocket('udp4').bind(0, '127.0.0.1');
    new (require('node:dns').Resolver)();
    require('node:perf_hooks').monitorEventLoopDelay().enable();
    const server = http.createServer((_, response) => response.end('x'.repeat(99_999)));
    const ask = () =>
      http.get({ host: '127.0.0.1', port: server.address().port }, (reply) => reply.resume().on('end', ask));
    server.listen(0, '127.0.0.1', () => [ask(), ask()]);
  },
  'children and workers': ({ Worker }) => {
    require('node:child_process').spawn('cat');
    const next = () => new Worker('', { eval: true }).on('exit', next);
    new Worker('for (;;);', { eval: true });
    next();
  },
};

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
