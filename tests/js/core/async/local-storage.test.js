const assert = require('node:assert/strict');
const { AsyncLocalStorage, AsyncResource, createHook, executionAsyncId } = require('node:async_hooks');
const fs = require('node:fs');
const { test } = require('node:test');

test('a store follows every kind of callback, and only its own', async () => {
  const storage = new AsyncLocalStorage();
  const schedulers = [
    process.nextTick,
    queueMicrotask,
    setImmediate,
    (done) => setTimeout(done, 1),
    (done) => Promise.resolve().then(done),
    (done) => fs.stat(__filename, done),
    (done) => fs.promises.readFile(__filename).then(done),
  ];
  const seen = schedulers.map(
    (schedule, index) => new Promise((resolve) => storage.run(index, schedule, () => resolve(storage.getStore()))),
  );
  assert.equal(storage.getStore(), undefined);
  assert.deepEqual(await Promise.all(seen), [0, 1, 2, 3, 4, 5, 6]);
});

test('run() restores its own storage and leaves changes to others', () => {
  const first = new AsyncLocalStorage({ defaultValue: 'none' });
  const second = new AsyncLocalStorage();
  assert.throws(
    () =>
      first.run('outer', () => {
        first.run('inner', () => second.enterWith('kept'));
        assert.equal(first.getStore(), 'outer');
        throw new RangeError();
      }),
    RangeError,
  );
  assert.deepEqual([first.getStore(), second.getStore()], ['none', 'kept']);
});

test('an AsyncResource runs functions in the context that made it', () => {
  const storage = new AsyncLocalStorage();
  const resource = storage.run('made', () => new AsyncResource('job'));
  const bound = resource.bind(function (a, b) {
    return [this, a + b, storage.getStore(), executionAsyncId()];
  });
  assert.equal(bound.length, 2);
  assert.deepEqual(
    storage.run('called', () => bound.call(storage, 1, 2)),
    [storage, 3, 'made', resource.asyncId()],
  );
});

test('hooks see resources, promises, ticks, timers and immediates from start to end', async () => {
  const events = new Map();
  const record = (name) => (id) => events.get(id)?.push(name);
  let recording = true;
  const hook = createHook({
    init: (id, type) => recording && events.set(id, [type]),
    before: record('before'),
    after: record('after'),
    destroy: record('destroy'),
  }).enable();
  const resource = new AsyncResource('job');
  resource.runInAsyncScope(() => {});
  resource.emitDestroy();
  process.nextTick(() => {});
  setImmediate(() => {});
  setTimeout(() => {}, 1);
  Promise.resolve().then(() => {});
  recording = false;
  await new Promise((resolve) => setTimeout(() => setImmediate(resolve), 2));
  hook.disable();
  const seen = [...events.values()].map((each) => each.join(' '));
  assert.deepEqual(
    seen.slice(0, 4),
    ['job', 'TickObject', 'Immediate', 'Timeout'].map((type) => `${type} before after destroy`),
  );
  assert.match(seen[5], /^PROMISE before after/);
});

test('a stack overflow can still be caught while a hook watches promises', (t) => {
  const hook = createHook({ init() {} }).enable();
  t.after(() => hook.disable());
  const recurse = () => new Promise(() => {}) && recurse();
  assert.throws(recurse, RangeError);
});

test('a subclass that wraps its stores sees every scope', () => {
  class Boxing extends AsyncLocalStorage {
    enterWith(store) {
      super.enterWith({ store });
    }
    getStore() {
      return super.getStore()?.store;
    }
  }
  const storage = new Boxing();
  const seen = storage.run('outer', () => [storage.run('inner', () => storage.getStore()), storage.getStore()]);
  assert.deepEqual([...seen, storage.getStore()], ['inner', 'outer', undefined]);
});
