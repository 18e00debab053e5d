const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { createHistogram } = require('node:perf_hooks');
const { test } = require('node:test');
const util = require('node:util');
const { isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable } = require('node:worker_threads');
const { nextMessage, startWorker } = require('../../support/worker.js');

const refused = { name: 'DataCloneError', code: 25 };

test('a clone keeps types, cycles and shared references', () => {
  const shared = { n: 1n };
  const value = { a: shared, b: shared, map: new Map([[/x/g, new Date(5)]]), bytes: Int16Array.of(-1, 2) };
  value.self = value;
  const copy = structuredClone(value);
  assert.deepEqual(copy, value);
  assert.notEqual(copy.a, shared);
  assert.equal(copy.a, copy.b);
  assert.equal(copy.self, copy);
  assert.deepEqual(structuredClone(process.env), { ...process.env });
});

test('what cannot be cloned is refused, and then nothing is transferred', () => {
  const marked = {};
  markAsUncloneable(marked);
  const buffer = new ArrayBuffer(4);
  for (const value of [() => {}, Symbol(), new WeakMap(), new URL('a:b'), marked, new Headers(), new ReadableStream()])
    assert.throws(() => structuredClone({ value }, { transfer: [buffer] }), refused);
  assert.equal(buffer.byteLength, 4);
});

test('a transfer detaches the buffer, but never the pool that small Buffers share', () => {
  const bytes = Uint8Array.of(1, 2);
  assert.deepEqual(structuredClone(bytes, { transfer: [bytes.buffer] }), Uint8Array.of(1, 2));
  assert.equal(bytes.length, 0);
  assert.throws(() => structuredClone(0, { transfer: [bytes.buffer] }), refused);

  const pinned = new ArrayBuffer(1);
  markAsUntransferable(pinned);
  for (const buffer of [pinned, Buffer.from('pooled').buffer]) {
    assert.ok(isMarkedAsUntransferable(buffer));
    assert.throws(() => structuredClone(0, { transfer: [buffer] }), refused);
  }
});

test("the runtime's own classes arrive in a thread that has not loaded them", async () => {
  const list = new net.BlockList();
  list.addSubnet('10.0.0.0', 8);
  const histogram = createHistogram();
  const workerData = {
    file: new File(['a', new Blob(['xbc']).slice(1)], 'f.txt', { type: 'text/plain', lastModified: 7 }),
    exception: new DOMException('late', 'TimeoutError'),
    key: crypto.createSecretKey('secret'),
    address: new net.SocketAddress({ port: 80 }),
    list,
    histogram,
  };
  const worker = startWorker(
    async ({ parentPort, workerData: { file, exception, key, address, list, histogram } }) => {
      histogram.record(5);
      parentPort.postMessage([
        [await file.text(), file.name, file.type, file.lastModified],
        [exception instanceof DOMException, exception.code],
        [`${key.export()}`, address.port, list.check('10.1.1.1'), list.check('11.1.1.1')],
      ]);
    },
    { workerData },
  );
  assert.deepEqual(await nextMessage(worker), [
    ['abc', 'f.txt', 'text/plain', 7],
    [true, 23],
    ['secret', 80, true, false],
  ]);
  assert.equal(histogram.max, 5);
});

test('streams are transferred in both directions', async () => {
  const input = ReadableStream.from(['a', 'b', 'c']);
  const { readable, writable } = new TransformStream();
  startWorker(
    ({ workerData: { input, writable } }) => {
      const upper = new TransformStream({ transform: (chunk, out) => out.enqueue(chunk.toUpperCase()) });
      input.pipeThrough(upper).pipeTo(writable);
    },
    { workerData: { input, writable }, transferList: [input, writable] },
  );
  assert.ok(input.locked);
  assert.deepEqual(await Array.fromAsync(readable), ['A', 'B', 'C']);

  const failing = new ReadableStream({ pull: (controller) => controller.error(new RangeError('broken')) });
  await assert.rejects(Array.fromAsync(structuredClone(failing, { transfer: [failing] })), RangeError);
});

test('a FileHandle that a stream is using stays', async () => {
  const handle = await fs.promises.open(__filename);
  const stream = handle.createReadStream();
  assert.throws(() => structuredClone(handle, { transfer: [handle] }), refused);
  await once(stream.destroy(), 'close');
});

test('a FileHandle moves, and one that is never received is closed', async () => {
  const handle = await fs.promises.open(__filename);
  const moved = structuredClone(handle, { transfer: [handle] });
  assert.equal(handle.fd, -1);
  assert.equal(await moved.readFile('utf8'), fs.readFileSync(__filename, 'utf8'));

  const { fd } = moved;
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(moved, [moved]);
  port2.close();
  await once(port2, 'close');
  assert.throws(() => fs.fstatSync(fd), { code: 'EBADF' });
});

test('a transferred signal follows the original', async () => {
  const controller = util.transferableAbortController();
  const signal = structuredClone(controller.signal, { transfer: [controller.signal] });
  controller.abort('enough');
  await once(signal, 'abort');
  assert.equal(signal.reason, 'enough');
});
