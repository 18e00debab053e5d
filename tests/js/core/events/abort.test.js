const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { EXACT_HEAP_FLAGS, runScript } = require('../../support/script');

function note(log, name, signal) {
  signal.addEventListener('abort', () => log.push(name));
  return signal;
}

test('a signal that nobody listens to still has the reason of the source that came first', () => {
  const [a, b] = [new AbortController(), new AbortController()];
  const either = AbortSignal.any([AbortSignal.any([a.signal]), b.signal]);
  assert.deepEqual([either.aborted, either.reason], [false, undefined]);
  b.abort('b');
  a.abort('a');
  assert.deepEqual([either.reason, either.aborted], ['b', true]);
});

test('a listener that comes after the abort is never called', async () => {
  const [a, b] = [new AbortController(), new AbortController()];
  const signals = [AbortSignal.any([a.signal, b.signal]), AbortSignal.timeout(1)];
  a.abort();
  await sleep(5);
  const log = [];
  for (const signal of signals) note(log, 'late', signal);
  b.abort();
  await sleep(5);
  assert.deepEqual([log, signals.map((signal) => signal.reason.name)], [[], ['AbortError', 'TimeoutError']]);
});

test('followers hear in the order in which they were made, even those listened to during the abort', () => {
  const source = new AbortController();
  const [first, second, third] = [1, 2, 3].map(() => AbortSignal.any([source.signal]));
  const log = [];
  note(log, 3, third).addEventListener('abort', () => note(log, 'past its turn', first));
  note(log, 0, source.signal).addEventListener('abort', () => note(log, 2, second));
  source.abort();
  assert.deepEqual(log, [0, 2, 3]);
});

test('timeouts that start together act as timers of their own', async () => {
  const log = [];
  const storage = new AsyncLocalStorage();
  const [a, b] = ['a', 'b'].map((name) => storage.run(name, () => AbortSignal.timeout(5)));
  setTimeout(() => log.push(`timer ${b.aborted} ${c.aborted}`), 5);
  const c = note(log, 'c', AbortSignal.timeout(5));
  b.onabort = () => log.push(storage.getStore());
  a.onabort = () => {
    log.push(`${storage.getStore()} ${b.aborted}`);
    queueMicrotask(() => log.push('microtask'));
  };
  await sleep(5);
  assert.deepEqual(log, ['a false', 'microtask', 'b', 'timer true false', 'c']);
  assert.notEqual(a.reason, b.reason);
});

test('a timeout passes only when the loop turns, and whatever the listener of another throws', () => {
  const { stdout } = runScript(() => {
    const signals = [1, 2, 3].map(() => AbortSignal.timeout(1));
    signals[0].onabort = () => null.fails;
    signals[1].onabort = () => console.log('second');
    process.on('uncaughtException', () => {});
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    console.log(signals[2].aborted);
    setTimeout(() => console.log(signals[2].aborted), 5);
  });
  assert.equal(stdout, 'false\nsecond\ntrue\n');
});

test('neither a long-lived source nor a long timeout keeps signals, unless they are listened to', () => {
  const script = async () => {
    const source = new AbortController();
    const heard = [];
    const make = (listens, signal) => {
      const listener = () => heard.push(signal.reason.name);
      signal.addEventListener('abort', listener);
      if (!listens) signal.removeEventListener('abort', listener);
      return new WeakRef(signal);
    };
    const dropped = [make(false, AbortSignal.any([source.signal])), make(false, AbortSignal.timeout(1e9))];
    make(true, AbortSignal.any([source.signal]));
    make(true, AbortSignal.any([AbortSignal.timeout(30)]));
    const settle = async () => {
      for (let i = 0; i < 3; i++) {
        await new Promise((resolve) => setTimeout(resolve, 2));
        // The timers of the latest millisecond, however many it had, are kept for sharing until the next is made.
        AbortSignal.timeout(1e9);
        gc();
      }
      return process.memoryUsage().heapUsed;
    };
    const before = await settle();
    for (let i = 0; i < 50_000; i++) AbortSignal.any([source.signal, AbortSignal.timeout(1e9 + i)]);
    const growth = (await settle()) - before;
    await new Promise((resolve) => setTimeout(resolve, 30));
    source.abort();
    console.log(
      dropped.every((signal) => !signal.deref()),
      growth < 1e6,
      heard.join(),
    );
  };
  assert.equal(runScript(script, { flags: EXACT_HEAP_FLAGS }).stdout, 'true true TimeoutError,AbortError\n');
});

test('signals are deeply equal if they are in the same state', () => {
  const fresh = () => new AbortController().signal;
  assert.deepEqual({ signal: fresh() }, { signal: fresh() });
  assert.deepEqual(AbortSignal.abort('why'), AbortSignal.abort('why'));
  assert.deepEqual(AbortSignal.timeout(60_000), AbortSignal.timeout(60_000));
  assert.notDeepEqual(AbortSignal.abort('why'), AbortSignal.abort('other'));
  assert.notDeepEqual(AbortSignal.abort(), fresh());
});

test('a signal works behind a Proxy that wraps all that is read through it', () => {
  const deep = (value) =>
    typeof value === 'object' && value !== null
      ? new Proxy(value, { get: (target, key, receiver) => deep(Reflect.get(target, key, receiver)) })
      : value;
  const controller = new AbortController();
  const signal = deep(controller.signal);
  assert.equal(signal.aborted, false);
  controller.abort('why');
  assert.deepEqual([signal.aborted, signal.reason], [true, 'why']);
});
