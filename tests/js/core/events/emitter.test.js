const assert = require('node:assert/strict');
const events = require('node:events');
const { test } = require('node:test');

const { EventEmitter } = events;

test('_events holds one listener as itself and several as an array', () => {
  const emitter = new EventEmitter();
  const [first, second] = [() => {}, () => {}];
  emitter.on('a', first);
  assert.equal(emitter._events.a, first);
  emitter.prependListener('a', second);
  assert.deepEqual(emitter._events.a, [second, first]);
  emitter.off('a', first).off('a', second);
  assert.deepEqual([Object.keys(emitter._events), emitter._eventsCount], [[], 0]);
});

test('changes made during an emit apply from the next one', () => {
  const emitter = new EventEmitter();
  const calls = [];
  const removed = () => calls.push('removed');
  emitter.once('a', () => emitter.on('a', () => calls.push('added')).off('a', removed));
  emitter.on('a', removed);
  emitter.emit('a');
  emitter.emit('a');
  assert.deepEqual(calls, ['removed', 'added']);
});

test('methods copied onto a function work without the constructor', () => {
  const app = Object.assign(() => {}, EventEmitter.prototype);
  assert.equal(app.emit('toString'), false);
  let received;
  app.on('a', (...args) => {
    received = args;
  });
  assert.equal(app.emit('a', 1, 2), true);
  assert.deepEqual(received, [1, 2]);
});

test('an error without a listener is thrown, after the monitor has seen it', () => {
  const emitter = new EventEmitter();
  const seen = [];
  emitter.on(events.errorMonitor, (error) => seen.push(error));
  assert.throws(() => emitter.emit('error', 'text'), { code: 'ERR_UNHANDLED_ERROR', context: 'text' });
  assert.deepEqual(seen, ['text']);
});

test('captureRejections turns a rejection into an error event', async () => {
  const emitter = new EventEmitter({ captureRejections: true });
  emitter.on('a', () => Promise.reject(new Error('late')));
  emitter.emit('a');
  const [error] = await events.once(emitter, 'error');
  assert.equal(error.message, 'late');
});

test('once() rejects on abort and leaves no listener', async () => {
  const emitter = new EventEmitter();
  const controller = new AbortController();
  const waiting = events.once(emitter, 'a', { signal: controller.signal });
  controller.abort('why');
  await assert.rejects(waiting, { name: 'AbortError', cause: 'why' });
  assert.deepEqual([emitter.eventNames(), events.listenerCount(controller.signal, 'abort')], [[], 0]);
});

test('on() yields what came before the closing event', async () => {
  const emitter = new EventEmitter();
  const iterator = events.on(emitter, 'a', { close: ['done'] });
  for (const name of ['a', 'a', 'done', 'a']) emitter.emit(name, name);
  assert.deepEqual(await Array.fromAsync(iterator), [['a'], ['a']]);
});

test('an emit calls the listeners that it began with, however many there are and whatever they change', () => {
  for (let count = 2; count < 40; count++) {
    const emitter = new EventEmitter().setMaxListeners(0);
    const called = [];
    const listeners = Array.from({ length: count }, (_, i) => () => {
      called.push(i);
      emitter.on('x', () => called.push('appended')).prependListener('x', () => called.push('prepended'));
      emitter.off('x', listeners[count - 1 - i]);
    });
    for (const listener of listeners) emitter.on('x', listener);
    emitter.emit('x');
    assert.deepEqual(called.splice(0), [...listeners.keys()]);
    emitter.emit('x');
    assert.deepEqual(called, [...Array(count).fill('prepended'), ...Array(count).fill('appended')]);
  }
});

// In quadratic time, this would take many minutes.
test('a million listeners can be removed, the newest first', () => {
  const emitter = new EventEmitter().setMaxListeners(0);
  const listeners = Array.from({ length: 1e6 }, () => () => {});
  for (const listener of listeners) emitter.on('x', listener);
  for (const listener of listeners.reverse()) emitter.off('x', listener);
  assert.equal(emitter.listenerCount('x'), 0);
});
