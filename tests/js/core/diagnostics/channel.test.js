const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { boundedChannel, channel, hasSubscribers, tracingChannel } = require('node:diagnostics_channel');
const { test } = require('node:test');

function recordStages(group) {
  const stages = [];
  const names = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  group.subscribe(Object.fromEntries(names.map((name) => [name, () => stages.push(name)])));
  return stages;
}

test('a subscriber may unsubscribe while it is called', () => {
  const news = channel('news');
  const seen = [];
  const once = (message, name) => news.unsubscribe(once) && seen.push([message, name]);
  news.subscribe(once);
  assert.equal(hasSubscribers('news'), true);
  channel('news').publish(1);
  news.publish(2);
  assert.deepEqual(seen, [[1, 'news']]);
  assert.equal(news.hasSubscribers, false);
});

test('a bound store holds the message inside runStores()', () => {
  const storage = new AsyncLocalStorage();
  const requests = channel('requests');
  requests.bindStore(storage, ({ id }) => id);
  assert.equal(
    requests.runStores({ id: 7 }, () => storage.getStore()),
    7,
  );
  assert.equal(storage.getStore(), undefined);
});

test('tracing publishes the stages of a promise, a callback and a throw', async () => {
  const tracing = tracingChannel('work');
  const stages = recordStages(tracing);
  const context = {};
  assert.equal(await tracing.tracePromise(async (n) => n * 2, context, null, 4), 8);
  assert.deepEqual([context.result, stages.splice(0)], [8, ['start', 'end', 'asyncStart', 'asyncEnd']]);

  await new Promise((resolve) => tracing.traceCallback(setImmediate, 0, {}, null, resolve, new Error()));
  assert.deepEqual(stages.splice(0), ['start', 'end', 'error', 'asyncStart', 'asyncEnd']);

  assert.throws(() => tracing.traceSync(() => JSON.parse('{')), SyntaxError);
  assert.deepEqual(stages, ['start', 'error', 'end']);
});

test('a bounded scope ends once', () => {
  const bounded = boundedChannel('scope');
  const stages = recordStages(bounded);
  const scope = bounded.withScope({});
  scope[Symbol.dispose]();
  scope[Symbol.dispose]();
  assert.deepEqual(stages, ['start', 'end']);
});
