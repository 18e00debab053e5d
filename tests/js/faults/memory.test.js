// A full heap, and a full stack. tests/js/host/worker/teardown.test.js fills the heaps of workers.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runLimited } = require('../support/limits.js');
const { App } = require('../support/serving.js');

const run = (flags, script) => runLimited('core=0', [...flags, '-e', script]);

test('a full heap ends the process with a message, after what it had printed', () => {
  const child = run(['--max-old-space-size=16'], 'console.log("before"); for (let list; ; ) list = { list }');
  assert.equal(child.stdout, 'before\n');
  assert.match(child.stderr, /JavaScript heap out of memory/);
  assert.equal(child.signal, 'SIGABRT');
});

test('a loop whose heap is full is replaced, and the other serves on', async (t) => {
  const app = await App.start(t, ['--loops=2', '--max-old-space-size=24']);
  const before = (await app.loops()).map(({ pid }) => pid);
  await assert.rejects(app.get('/fill'), { code: 'ECONNRESET' });
  await app.logged(/heap out of memory[\s\S]*restarting/);
  await app.said('listening', 3);
  assert.equal((await app.loops()).filter(({ pid }) => before.includes(pid)).length, 1);
  assert.equal((await app.get('/')).status, 200);
});

/** Prints the class of the error that each kind of recursion ends in. */
function recurseEveryWay() {
  const assert = require('node:assert');
  const crypto = require('node:crypto');
  const fs = require('node:fs');
  const util = require('node:util');
  const v8 = require('node:v8');
  const vm = require('node:vm');
  const zlib = require('node:zlib');
  const DEPTH = 100_000;
  const nest = (wrap) => Array.from({ length: DEPTH }).reduce(wrap, null);
  const [deep, twin] = [0, 1].map(() => nest((next) => ({ next })));
  const context = vm.createContext({
    get again() {
      return script.runInContext(context);
    },
  });
  const script = new vm.Script('again');
  const endless = (call) => () => {
    const again = () => call(again);
    again();
  };
  const getter = (again) => Object.defineProperty({}, 'key', { get: again, enumerable: true });
  const emitter = new (require('node:events'))();
  /** Tries `call` at every depth on the way back from a full stack, until it has room. */
  const onFullStack = (call) => () => {
    const dive = () => {
      try {
        dive();
      } catch {
        call();
      }
    };
    dive();
  };

  const ways = {
    'RangeError, plain': endless((again) => again()),
    'RangeError, a getter in a clone': endless((again) => structuredClone(getter(again))),
    'RangeError, a getter in a message': endless((again) => new MessageChannel().port1.postMessage(getter(again))),
    'RangeError, a getter in serialize': endless((again) => v8.serialize(getter(again))),
    'RangeError, a getter in a context': () => context.again,
    'RangeError, toJSON': endless((again) => JSON.stringify({ toJSON: again })),
    'RangeError, a replacer': endless((again) => 'a'.replace(/a/, again)),
    'RangeError, a listener': endless((again) => emitter.once('event', again).emit('event')),
    'RangeError, a reviver': () => JSON.parse('['.repeat(DEPTH) + ']'.repeat(DEPTH), (_, value) => value),
    'RangeError, structuredClone': () => structuredClone(deep),
    'RangeError, serialize': () => v8.serialize(deep),
    'RangeError, deserialize': () => v8.deserialize(Buffer.from(`ff0f${'4101'.repeat(DEPTH)}`, 'hex')),
    'RangeError, source': () => new vm.Script('('.repeat(DEPTH)),
    'RangeError, deepStrictEqual': () => assert.deepStrictEqual(deep, twin),
    'SyntaxError, a pattern': () => new RegExp(`${'(?='.repeat(DEPTH)}${')'.repeat(DEPTH)}`).test('a'),
    'none, JSON.parse': () => JSON.parse('['.repeat(DEPTH) + ']'.repeat(DEPTH)),
    'none, inspect': () => util.inspect(deep, { depth: null, compact: true, breakLength: Infinity }),
    'none, readFileSync on a full stack': onFullStack(() => fs.readFileSync('/dev/null')),
    'none, Brotli on a full stack': onFullStack(() => zlib.brotliCompressSync('text')),
    'none, a key on a full stack': onFullStack(() => crypto.generateKeyPairSync('ed25519')),
    'none, a URL on a full stack': onFullStack(() => new URL('http://localhost/é')),
    'none, a first require on a full stack': onFullStack(() => assert.ok(require('node:dgram').createSocket('udp4'))),
    'none, a child on a full stack': onFullStack(() => require('node:child_process').spawnSync('true')),
  };
  const wrong = [];
  for (const [name, way] of Object.entries(ways)) {
    let ending = 'none';
    try {
      way();
    } catch (error) {
      ending = error.name;
    }
    if (!name.startsWith(ending)) wrong.push(`${name}: ${ending}`);
  }
  console.log(wrong.join('\n') || 'as expected');
}

for (const [where, script] of Object.entries({
  'in a callback from the thread pool': `fs.stat('.', ${recurseEveryWay})`,
  'in a worker with a small stack': `new worker_threads.Worker(${JSON.stringify(`(${recurseEveryWay})()`)},
    { eval: true, resourceLimits: { stackSizeMb: 0.25 } })`,
})) {
  test(`endless recursion is an error that can be caught, ${where}`, () => {
    const { stdout, stderr, status } = run([], script);
    assert.deepEqual([stdout, stderr, status], ['as expected\n', '', 0]);
  });
}

test('endless recursion in a handler is an uncaught error, and the server goes on', () => {
  const child = run(
    [],
    `const again = (response) => again(response.setHeader('name', 'value'));
    let pending;
    process.on('uncaughtException', (error) => pending.end(error.name));
    const server = http.createServer((_, response) => again((pending = response))).listen(0, '127.0.0.1', async () => {
      for (const _ of [1, 2]) console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
      server.close();
    });`,
  );
  assert.deepEqual([child.stdout, child.status], ['RangeError\nRangeError\n', 0]);
});
