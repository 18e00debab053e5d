const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');
const { EXACT_HEAP_FLAGS, runGyre, runScript } = require('../../support/script.js');

const FIXTURE = require.resolve('../../../fixtures/async-stacks.js');
const flags = ['--async-stacks'];
const hopsOf = (stack) => stack.split('\n    --- scheduled by ---\n').slice(1);

test('each kind of callback shows the calls that scheduled it, and only with the flag', () => {
  const stacks = Object.entries(JSON.parse(runGyre([...flags, FIXTURE]).stdout));
  assert.equal(stacks.length, 21);
  for (const [name, stack] of stacks) {
    const history = hopsOf(stack).join('\n');
    assert.match(history, new RegExp(`at ${name} \\(`), stack);
    if (stack.startsWith('Error: late')) assert.match(history, /at firstHop .*at errorFrom .*at main /s, stack);
    for (const [other] of stacks) assert.ok(other === name || !history.includes(`at ${other} (/`), stack);
  }
  assert.doesNotMatch(runGyre([FIXTURE]).stdout, /scheduled by/);
});

test("an uncaught error of the engine's shows its history, in a worker too", () => {
  const fail = () => {
    (function outer() {
      setTimeout(function inner() {
        process.nextTick(() => null.x);
      });
    })();
  };
  const expected = /TypeError.*scheduled by.*at inner .*scheduled by ---\n {4}at setTimeout \(node:.*at outer /s;
  assert.match(runScript(fail, { flags }).stderr, expected);
  const inWorker = `new worker_threads.Worker(${JSON.stringify(`(${fail})()`)}, { eval: true })`;
  assert.match(runScript(inWorker, { flags }).stderr, expected);
});

test('history is bounded, and a loop does not push out its start', () => {
  const chain = () => {
    const step = (left) => vm.runInThisContext('(next) => setImmediate(next)', `step${left}`)(() => next(left));
    const next = (left) => (left > 0 ? step(left - 1) : console.log(new Error().stack));
    step(30);
  };
  assert.equal(hopsOf(runScript(chain, { flags }).stdout).length, 10);
  assert.equal(hopsOf(runScript(chain, { flags: ['--async-stacks=3'] }).stdout).length, 3);
  assert.match(runScript('', { flags: ['--async-stacks=0'] }).stderr, /must be a number from 1 to 100/);

  const loop = () => {
    let early;
    function round(count) {
      if (count === 1000 || count === 6000) gc();
      if (count === 1000) early = process.memoryUsage().heapUsed;
      if (count < 6000) return [setImmediate, process.nextTick][count % 2](round, count + 1);
      console.log(JSON.stringify([process.memoryUsage().heapUsed - early, new Error().stack]));
    }
    (function start() {
      setTimeout(round, 0, 0);
    })();
  };
  const [growth, stack] = JSON.parse(runScript(loop, { flags: [...flags, ...EXACT_HEAP_FLAGS] }).stdout);
  assert.ok(growth < 250_000, `grew by ${growth}`);
  assert.match(stack, /at start /);
});

test('source maps apply to the history', (t) => {
  const map = { version: 3, sources: ['original.ts'], mappings: 'AAyCA;AACA' };
  const at = makeFolder(t, {
    'app.js': 'setTimeout(\n() => console.log(new Error().stack));\n//# sourceMappingURL=app.map',
    'app.map': JSON.stringify(map),
  });
  const { stdout } = runGyre([...flags, '--enable-source-maps', at('app.js')]);
  assert.match(stdout, /original\.ts:43:1.*scheduled by.*original\.ts:42:1/s);
});

test('errors, AsyncLocalStorage and Error.prepareStackTrace work as they do without the flag', () => {
  const script = () => {
    const storage = new async_hooks.AsyncLocalStorage();
    class Custom extends RangeError {}
    storage.run('kept', setTimeout, function caller() {
      const tops = [new Error(), TypeError(), new Custom()].map((error) => error.stack.split('\n')[1]);
      try {
        null.x;
      } catch (error) {
        console.log(error instanceof TypeError, error.constructor === TypeError, Error.isError(new Custom()));
      }
      console.log(tops, storage.getStore(), Object.getPrototypeOf(TypeError) === Error, new Custom() instanceof Custom);
      require('depd')('library')('old');
      Error.prepareStackTrace = (_, sites) => sites;
      const holder = {};
      Error.captureStackTrace(holder);
      console.log(holder.stack[0].getFunctionName(), new Error().stack[0].getFunctionName());
    });
  };
  const [plain, traced] = [[], flags].map((flags) => runScript(script, { flags, cwd: __dirname }));
  assert.match(plain.stdout, /^true true true\n.*kept true true\ncaller caller\n$/s);
  assert.equal(traced.stdout, plain.stdout);
  assert.equal(traced.stderr.split('GMT')[1], plain.stderr.split('GMT')[1]);
  assert.match(traced.stderr, /library deprecated old at /);
});
