const assert = require('node:assert/strict');
const { getEventListeners } = require('node:events');
const { test } = require('node:test');
const promises = require('node:timers/promises');
const { promisify } = require('node:util');
const { EXACT_HEAP_FLAGS, runScript } = require('../../support/script');

test('ticks and microtasks run between callbacks, and immediates before the next timers', async () => {
  const seen = [];
  await new Promise((resolve) =>
    setTimeout(() => {
      setTimeout(resolve);
      for (const name of ['a', 'b']) {
        setImmediate(() => {
          queueMicrotask(() => seen.push('microtask'));
          process.nextTick(() => seen.push('tick'));
          seen.push(name);
        });
      }
    }),
  );
  assert.deepEqual(seen, ['a', 'tick', 'microtask', 'b', 'tick', 'microtask']);
});

test('a callback that throws does not lose the others', () => {
  const child = runScript(() => {
    process.on('uncaughtException', (error) => process.stdout.write(error));
    for (const schedule of [process.nextTick, setImmediate, setTimeout]) {
      for (let i = 0; i < 2; i++) {
        schedule(() => {
          throw 'x';
        });
      }
    }
  });
  assert.equal(child.stdout, 'xxxxxx');
});

test('a timer can restart itself, and be cleared by its number', async () => {
  clearTimeout(Number(setTimeout(assert.fail)));
  let runs = 0;
  await new Promise((resolve) => {
    const timer = setTimeout(() => (++runs < 3 ? timer.refresh() : resolve()));
  });
  assert.equal(runs, 3);
});

test('the promise forms give their value and let go of their signal', async () => {
  const { signal } = new AbortController();
  assert.equal(await promises.setTimeout(1, 'a', { signal }), 'a');
  assert.equal(await promises.setImmediate('b', { signal }), 'b');
  for await (const value of promises.setInterval(1, 'c', { signal })) {
    assert.equal(value, 'c');
    break;
  }
  assert.deepEqual(getEventListeners(signal, 'abort'), []);
  assert.equal(promisify(setTimeout), promises.setTimeout);
});

test('the promise forms reject when aborted or misused', async () => {
  const controller = new AbortController();
  const { signal } = controller;
  const waits = [promises.scheduler.wait(1e6, { signal }), promises.setInterval(1e6, 0, { signal }).next()];
  controller.abort('why');
  await Promise.all(waits.map((wait) => assert.rejects(wait, { name: 'AbortError', cause: 'why' })));
  await assert.rejects(promises.setTimeout(1, 0, { ref: 1 }), { code: 'ERR_INVALID_ARG_TYPE' });
});

test("the engine's own tasks do not run what is unreferenced, but WebAssembly still compiles", () => {
  const child = runScript(() => {
    setImmediate(() => console.log('ran')).unref();
    globalThis.garbage = Array.from({ length: 200_000 }, (_, i) => ({ i }));
    WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(() => console.log('compiled'));
  });
  assert.equal(child.stdout, 'compiled\n');
});

test('timers can be cleared and unreferenced through proxies that wrap all they return', async () => {
  const deep = (value) =>
    typeof value === 'object' && value ? new Proxy(value, { get: (target, key) => deep(target[key]) }) : value;
  const fired = [];
  const [first, second] = ['first', 'second'].map((name) => deep(deep(setTimeout(() => fired.push(name), 1))));
  clearImmediate(deep(setImmediate(() => fired.push('immediate'))));
  clearTimeout(first);
  assert.equal(second.unref().refresh(), second);
  assert.equal(second.hasRef(), false);
  await new Promise((resolve) => setTimeout(resolve, 5));
  assert.deepEqual(fired, ['second']);
});

test("the stack of a tick or a microtask has a method's frame, which caller-callsite looks for", () => {
  const { stdout } = runScript(`
    'use strict';
    Error.prepareStackTrace = (_, sites) => sites.some((site) => site.getTypeName() !== null);
    const report = () => console.log(new Error().stack);
    process.nextTick(report);
    queueMicrotask(report);
    setTimeout(() => process.nextTick(report));
  `);
  assert.equal(stdout, 'true\ntrue\ntrue\n');
});

test('for a stream that has failed, finished() settles before events.once()', async () => {
  const stream = new (require('node:stream').PassThrough)().on('error', () => {}).destroy(new Error('failed'));
  const first = await Promise.race([
    require('node:events')
      .once(stream, 'never')
      .catch(() => 'once'),
    require('node:stream/promises')
      .finished(stream)
      .catch(() => 'finished'),
  ]);
  assert.equal(first, 'finished');
});

test('cleared timers of many lengths leave no memory behind', () => {
  const script = () => {
    const used = () => {
      gc();
      return process.memoryUsage().heapUsed;
    };
    const before = used();
    const startAndClear = () =>
      Array.from({ length: 300_000 }, (_, i) => setTimeout(used, 1e6 + i)).forEach(clearTimeout);
    startAndClear();
    console.log(used() - before < 1e6);
  };
  assert.equal(runScript(script, { flags: EXACT_HEAP_FLAGS }).stdout, 'true\n');
});
