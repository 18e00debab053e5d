const assert = require('node:assert/strict');
const { test } = require('node:test');
const promises = require('node:timers/promises');

test('a mocked function records its calls and can change for one', (t) => {
  const add = t.mock.fn((a, b) => a + b);
  add.mock.mockImplementationOnce(() => 'once', 1);
  assert.deepEqual([add(1, 2), add(3, 4), add(5, 6)], [3, 'once', 11]);
  assert.deepEqual(add.mock.calls[1].arguments, [3, 4]);
  assert.equal(add.length, 2);
});

test('members are put back when the test ends, even if mocked twice or inherited', async (t) => {
  const object = Object.assign(Object.create({ greet: () => 'real' }), { size: 1 });
  await t.test((inner) => {
    inner.mock.method(object, 'greet', () => 'first');
    inner.mock.method(object, 'greet', () => 'second');
    inner.mock.property(object, 'size', 2);
    assert.deepEqual([object.greet(), object.size], ['second', 2]);
  });
  assert.equal(object.greet(), 'real');
  assert.deepEqual(Object.entries(object), [['size', 1]]);
});

test('mocked timers and Date move only with tick()', async (t) => {
  t.mock.timers.enable({ now: 1000 });
  const fired = [];
  setTimeout(() => fired.push('timeout'), 25);
  setInterval(() => fired.push('interval'), 10);
  clearTimeout(setTimeout(() => fired.push('cleared'), 1));
  const slept = promises.setTimeout(30, 'woke');
  t.mock.timers.tick(30);
  assert.deepEqual(fired, ['interval', 'interval', 'timeout', 'interval']);
  assert.deepEqual([Date.now(), new Date().getUTCSeconds(), await slept], [1030, 1, 'woke']);
});
