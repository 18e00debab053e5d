// Ticks, timers, events, streams, async context and messages.

const { AsyncLocalStorage } = require('node:async_hooks');
const { EventEmitter } = require('node:events');
const { Duplex, PassThrough, Readable, Transform, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { MessageChannel } = require('node:worker_threads');
const { equals, order } = require('./samples.js');

const nothing = () => {};

/** Schedules `batch` callbacks and waits for them all. */
function batchOf(batch, schedule) {
  const run = () =>
    new Promise((resolve) => {
      let fired = 0;
      const fire = () => ++fired === batch && resolve(fired);
      for (let i = 0; i < batch; i++) schedule(fire);
    });
  return { run, batch, isAsync: true, check: equals(batch) };
}

module.exports = {
  'process.nextTick': () => batchOf(100, (fire) => process.nextTick(fire)),
  queueMicrotask: () => batchOf(100, (fire) => queueMicrotask(fire)),
  setImmediate: () => batchOf(100, (fire) => setImmediate(fire)),
  'setTimeout, fired': () => batchOf(2000, (fire) => setTimeout(fire, 1)),
  'setTimeout, cleared': () => ({
    run() {
      const timer = setTimeout(nothing, 5000);
      clearTimeout(timer);
      return timer;
    },
    check: (timer) => typeof timer.ref === 'function',
  }),
  'process.hrtime.bigint': () => ({ run: () => process.hrtime.bigint(), check: (time) => time > 0n }),
  'performance.now': () => ({ run: () => performance.now(), check: (time) => time > 0 }),

  'emit, 2 listeners'() {
    let sum = 0;
    const emitter = new EventEmitter().on('data', (a) => (sum ^= a)).on('data', (_, b) => (sum ^= b));
    return { run: (i) => emitter.emit('data', i, i), check: (heard) => heard && sum === 0 };
  },
  'new EventEmitter, once, emit': () => ({
    run: () => new EventEmitter().on('error', nothing).once('end', nothing).emit('end'),
    check: equals(true),
  }),
  dispatchEvent() {
    const target = new EventTarget();
    target.addEventListener('ping', (event) => event.preventDefault());
    return { run: () => target.dispatchEvent(new Event('ping', { cancelable: true })), check: equals(false) };
  },
  'AbortController, with a listener': () => ({
    run() {
      const { signal } = new AbortController();
      signal.addEventListener('abort', nothing);
      signal.removeEventListener('abort', nothing);
      return signal.aborted;
    },
    check: equals(false),
  }),

  'new Readable': () => ({ run: () => new Readable({ read: nothing }), check: (stream) => stream.readable }),
  'new Duplex': () => ({
    run: () => new Duplex({ read: nothing, write: nothing }),
    check: (stream) => stream.writable,
  }),
  'pipeline of 3, 16 chunks'() {
    const chunk = Buffer.alloc(1024);
    async function run() {
      let left = 16;
      let size = 0;
      const source = new Readable({ read: () => source.push(left-- > 0 ? chunk : null) });
      const write = (bytes, _, done) => {
        size += bytes.length;
        done();
      };
      await pipeline(
        source,
        new Transform({ transform: (bytes, _, done) => done(null, bytes) }),
        new Writable({ write }),
      );
      return size;
    }
    return { run, isAsync: true, check: equals(16 * 1024) };
  },
  'for await over a stream, 100 objects': () => ({
    async run() {
      const stream = new PassThrough({ objectMode: true });
      for (let i = 1; i <= 100; i++) stream.write(i);
      let sum = 0;
      for await (const number of stream.end()) sum += number;
      return sum;
    },
    isAsync: true,
    check: equals(5050),
  }),

  'AsyncLocalStorage, run and await'() {
    const storage = new AsyncLocalStorage();
    async function handler() {
      await null;
      return storage.getStore();
    }
    return { run: () => storage.run('request', handler), isAsync: true, check: equals('request') };
  },
  structuredClone() {
    const value = order(1);
    return { run: () => structuredClone(value), check: (copy) => copy !== value && copy.items[1].price === 120 };
  },
  'MessagePort message'() {
    const { port1, port2 } = new MessageChannel();
    const value = order(1);
    let receive;
    port2.on('message', (message) => message.id === 1 && receive());
    return batchOf(100, (fire) => {
      receive = fire;
      port1.postMessage(value);
    });
  },
};
