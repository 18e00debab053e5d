// The registry keeps few listeners in a list and many in a Map too, and its first type apart from the rest.

const assert = require('node:assert/strict');
const { getEventListeners, setMaxListeners } = require('node:events');
const { test } = require('node:test');

for (const count of [4, 8, 9, 30]) {
  test(`${count} listeners keep their order through duplicates and removals`, () => {
    const target = new EventTarget();
    setMaxListeners(0, target);
    const heard = [];
    const listeners = Array.from({ length: count }, (_, i) => () => heard.push(i));
    for (const listener of [...listeners, ...listeners]) target.addEventListener('a', listener);
    target.addEventListener('a', listeners[0], true);
    for (const i of [0, 2, count - 1]) target.removeEventListener('a', listeners[i]);
    target.addEventListener('a', listeners[2]);
    target.dispatchEvent(new Event('a'));
    assert.deepEqual(heard, [1, ...[...listeners.keys()].slice(3, -1), 0, 2]);
  });
}

test('a dispatch skips listeners that were removed or added meanwhile', () => {
  const target = new EventTarget();
  const heard = [];
  const second = () => heard.push('second');
  function first() {
    heard.push('first');
    target.removeEventListener('a', first);
    target.removeEventListener('a', second);
    target.addEventListener('a', second);
  }
  for (const listener of [first, second, () => heard.push('third')]) target.addEventListener('a', listener);
  target.dispatchEvent(new Event('a'));
  target.dispatchEvent(new Event('a'));
  assert.deepEqual(heard, ['first', 'third', 'third', 'second']);
});

test('types are listed in the order in which they gained a listener', () => {
  const { port1: port } = new MessageChannel();
  const listener = () => {};
  port.on('a', listener).on('b', listener).off('a', listener).on('c', listener).on('a', listener);
  assert.deepEqual(port.eventNames(), ['b', 'c', 'a']);
  assert.deepEqual(getEventListeners(port, 'b'), [listener]);
  port.close();
});
