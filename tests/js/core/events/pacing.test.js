const assert = require('node:assert/strict');
const { test } = require('node:test');
const { debounce, throttle } = require('node:util');

const HOUR = 3_600_000;
const echo = (value) => value;
const outcomes = async (calls) => (await Promise.allSettled(calls)).map(({ value, reason }) => value ?? reason.code);

test('debounced calls get the result of the last', async () => {
  const cases = [
    [{}, [3, 3, 3]],
    [{ leading: true }, [1, 3, 3]],
    [{ rejectOnCancel: true }, ['ABORT_ERR', 'ABORT_ERR', 3]],
  ];
  for (const [options, expected] of cases) {
    const debounced = debounce(echo, 1, options);
    assert.deepEqual(await outcomes([debounced(1), debounced(2), debounced(3)]), expected);
  }
});

test('throttled calls wait their turn, and are dropped or cancelled beyond that', async () => {
  const quick = throttle(echo, 1, 1, { strict: true, concurrency: 1 });
  assert.deepEqual(await outcomes([quick(1), quick(2), quick(3)]), [1, 2, 3]);
  const controller = new AbortController();
  const slow = throttle(echo, 2, HOUR, { maxPending: 1, signal: controller.signal });
  const calls = [slow(1), slow(2), slow(3), slow(4)];
  assert.deepEqual([slow.pendingCount, slow.pending, slow.hasImmediateCapacity()], [1, calls[2], false]);
  controller.abort();
  assert.deepEqual(await outcomes(calls), [1, 2, 'ABORT_ERR', 'ERR_THROTTLED']);
});
