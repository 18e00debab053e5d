const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const vm = require('node:vm');
const { moveMessagePortToContext, postMessageToThread, receiveMessageOnPort } = require('node:worker_threads');
const { nextMessage, startWorker } = require('../../support/worker.js');

test("messages wait for a listener, keep their order, and come before 'close'", async () => {
  const { port1, port2 } = new MessageChannel();
  const sent = Array.from({ length: 2500 }, (_, i) => i);
  for (const value of sent) port1.postMessage(value);
  port1.close();
  const received = [receiveMessageOnPort(port2).message];
  port2.on('message', (value) => received.push(value));
  await once(port2, 'close');
  assert.deepEqual(received, sent);
  assert.equal(receiveMessageOnPort(port2), undefined);
});

test('a transferred port takes its waiting messages with it', async () => {
  const outer = new MessageChannel();
  const inner = new MessageChannel();
  inner.port1.postMessage('early');
  assert.throws(() => outer.port1.postMessage(inner.port2), { name: 'DataCloneError' });
  outer.port1.postMessage({ port: inner.port2 }, [inner.port2]);
  const event = await new Promise((resolve) => outer.port2.addEventListener('message', resolve, { once: true }));
  assert.equal(event.ports[0], event.data.port);
  assert.equal(await nextMessage(event.data.port), 'early');
});

test('a getter that closes the port loses only its own message', async () => {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', () => {});
  port1.postMessage({
    get value() {
      return structuredClone(port1, { transfer: [port1] }).close();
    },
  });
  await once(port2, 'close');
});

test('a broadcast reaches the other channels of that name, oldest first, in any thread', async () => {
  const channels = Array.from({ length: 3 }, () => new BroadcastChannel('news'));
  const heard = [];
  for (const [i, channel] of channels.entries()) channel.onmessage = ({ data }) => heard.push(`${i}:${data}`);
  channels[0].postMessage('a');
  channels[2].postMessage('b');
  await once(channels[2], 'message');
  assert.deepEqual(heard, ['0:b', '1:a', '1:b', '2:a']);
  startWorker(() => new BroadcastChannel('news').unref().postMessage('far'));
  assert.equal((await nextMessage(channels[1])).data, 'far');
  for (const channel of channels) channel.close();
  assert.throws(() => channels[0].postMessage(1), { name: 'InvalidStateError' });
});

test("a port in a vm context makes that context's objects", async () => {
  const { port1, port2 } = new MessageChannel();
  const context = vm.createContext();
  context.port = moveMessagePortToContext(port2, context);
  vm.runInContext('port.onmessage = ({ data }) => port.postMessage(data instanceof Array); port.start()', context);
  port1.postMessage([]);
  assert.equal(await nextMessage(port1), true);
  port1.close();
});

test('postMessageToThread reaches a thread by its id, and says when it cannot', async () => {
  const worker = startWorker(({ parentPort }) => {
    process.on('workerMessage', (value, source) => parentPort.postMessage([value, source]));
    parentPort.ref();
  });
  const echo = nextMessage(worker);
  const { threadId } = worker;
  await postMessageToThread(threadId, 'hello');
  assert.deepEqual(await echo, ['hello', 0]);
  await worker.terminate();
  await assert.rejects(postMessageToThread(threadId, 1), { code: 'ERR_WORKER_MESSAGING_FAILED' });
});

test('a lock excludes other threads, and ends with the thread that holds it', async () => {
  const worker = startWorker(({ parentPort }) =>
    navigator.locks.request('door', () => {
      parentPort.postMessage('held');
      for (;;);
    }),
  );
  await nextMessage(worker);
  assert.equal(await navigator.locks.request('door', { ifAvailable: true }, (lock) => lock), null);
  const signal = AbortSignal.timeout(1);
  await assert.rejects(navigator.locks.request('door', { signal }, assert.fail), { name: 'TimeoutError' });
  const waiting = navigator.locks.request('door', (lock) => lock.mode);
  await worker.terminate();
  assert.equal(await waiting, 'exclusive');
});
