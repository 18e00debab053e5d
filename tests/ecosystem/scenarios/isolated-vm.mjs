// isolated-vm, which Directus imports at start, runs isolates of its own on V8's C++ interface.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import ivm from 'isolated-vm';

const isolate = new ivm.Isolate({ memoryLimit: 32 });
const context = isolate.createContextSync();
assert.equal(context.evalSync('6 * 7'), 42);
assert.equal(await context.eval('typeof process'), 'undefined');
await assert.rejects(context.eval('throw new RangeError("inside")'), RangeError);
await assert.rejects(context.eval('for (;;);', { timeout: 50 }), /timed out/);

const double = new ivm.Reference((value) => sleep(10, value * 2));
assert.equal(await context.evalClosure('return $0.applySyncPromise(undefined, [21])', [double]), 42);
const copied = await context.evalClosure(
  'return [$0.at, new Map([[1, $0.bytes[1]]])]',
  [{ at: new Date(5), bytes: Uint8Array.of(1, 2) }],
  {
    arguments: { copy: true },
    result: { copy: true },
  },
);
assert.deepEqual(copied, [new Date(5), new Map([[1, 2]])]);
// An isolate runs the tasks that V8 has posted to it only when it is next used.
const nudging = setInterval(() => context.eval('0').catch(() => {}), 10);
const compiling = 'WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).then(String)';
assert.equal(await context.eval(compiling, { promise: true }), '[object WebAssembly.Module]');
clearInterval(nudging);
await assert.rejects(context.eval('for (const all = []; ; ) all.push(Array(1e5).fill(0))'), /memory limit/);

const results = Array.from({ length: 20 }, async (_, number) => {
  const each = new ivm.Isolate();
  const result = await (await each.createContext()).eval(`${number} + 1`);
  each.dispose();
  return result;
});
assert.equal((await Promise.all(results)).at(-1), 20);

const source = `const isolate = new (require('isolated-vm').Isolate)();
  isolate.createContext().then((context) => context.eval('1 + 1')).then((sum) => require('node:worker_threads').parentPort.postMessage(sum));`;
assert.deepEqual(await once(new Worker(source, { eval: true }), 'message'), [2]);
console.log('ok isolated-vm');
