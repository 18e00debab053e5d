const assert = require('node:assert/strict');
const { addAbortListener, once } = require('node:events');
const { test } = require('node:test');

test('a listener is registered once for each value of capture', () => {
  const target = new EventTarget();
  let calls = 0;
  const listener = () => calls++;
  for (const capture of [false, false, true]) target.addEventListener('a', listener, capture);
  target.dispatchEvent(new Event('a'));
  assert.equal(calls, 2);
});

test('a dispatch skips listeners that are added or removed during it', () => {
  const target = new EventTarget();
  const calls = [];
  const removed = () => calls.push('removed');
  const change = () => {
    target.addEventListener('a', { handleEvent: (event) => calls.push(event.detail) });
    target.removeEventListener('a', removed);
  };
  target.addEventListener('a', change, { once: true });
  target.addEventListener('a', removed);
  for (const detail of [1, 2]) target.dispatchEvent(new CustomEvent('a', { detail }));
  assert.deepEqual(calls, [2]);
});

test('any() is aborted before a listener of its source runs', () => {
  const controller = new AbortController();
  const nested = AbortSignal.any([AbortSignal.any([controller.signal])]);
  const calls = [];
  nested.onabort = (event) => calls.push(event.isTrusted);
  controller.signal.onabort = () => calls.push(nested.reason);
  controller.abort('why');
  assert.deepEqual(calls, ['why', true]);
});

test('addAbortListener() cannot be silenced by an earlier listener', () => {
  const controller = new AbortController();
  let calls = 0;
  controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
  addAbortListener(controller.signal, () => calls++);
  controller.abort();
  assert.equal(calls, 1);
});

test('timeout() aborts with a TimeoutError', async () => {
  const keepAlive = setInterval(() => {}, 1000);
  const signal = AbortSignal.any([AbortSignal.timeout(1)]);
  await once(signal, 'abort');
  clearInterval(keepAlive);
  assert.deepEqual([signal.reason.name, signal.reason.code], ['TimeoutError', DOMException.TIMEOUT_ERR]);
});

test('a DOMException is a true error', () => {
  const exception = new DOMException('text', { name: 'AbortError', cause: 1 });
  assert.equal(Error.isError(exception), true);
  assert.deepEqual([exception.code, exception.cause], [20, 1]);
  assert.match(exception.stack, /^AbortError: text\n/);
  assert.equal(new QuotaExceededError('', { quota: 2 }).quota, 2);
});
