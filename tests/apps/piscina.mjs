// A worker pool for CPU-bound jobs. This file is also the pool's ES module worker.
import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import { pbkdf2Sync } from 'node:crypto';
import { once } from 'node:events';
import { isMainThread, MessageChannel, threadId } from 'node:worker_threads';
import Piscina from 'piscina';

const derive = (password) => pbkdf2Sync(password, 'salt', 2000, 16, 'sha256').toString('hex');

export default (password) => ({ key: derive(password), threadId, region: Piscina.workerData.region });
export function invert(buffer) {
  new Uint8Array(buffer).forEach((value, i, bytes) => {
    bytes[i] = 255 - value;
  });
  return Piscina.move(buffer);
}
export function progress(port) {
  port.postMessage(new Map([['done', 10n]]));
  port.close();
}
export function fail() {
  throw new RangeError('bad job', { cause: 'input' });
}
export function spin(started) {
  Atomics.store(started, 0, 1);
  for (;;);
}

if (isMainThread) {
  const pool = new Piscina({ filename: import.meta.url, minThreads: 2, maxThreads: 2, workerData: { region: 'eu' } });

  const passwords = Array.from({ length: 40 }, (_, i) => `password ${i}`);
  const results = await Promise.all(passwords.map((password) => pool.run(password)));
  assert.deepEqual(
    results.map((r) => r.key),
    passwords.map(derive),
  );
  assert.ok(results.every((r) => r.region === 'eu' && r.threadId !== threadId));
  assert.equal(new Set(results.map((r) => r.threadId)).size, 2);

  const image = new Uint8Array(1 << 20).fill(5).buffer;
  const inverted = new Uint8Array(await pool.run(image, { name: 'invert', transferList: [image] }));
  assert.equal(image.byteLength, 0, 'the buffer was moved, not copied');
  assert.deepEqual([inverted.length, inverted[0], inverted.at(-1)], [1 << 20, 250, 250]);

  const { port1, port2 } = new MessageChannel();
  const [[update]] = await Promise.all([
    once(port1, 'message'),
    pool.run(port2, { name: 'progress', transferList: [port2] }),
  ]);
  assert.deepEqual(update, new Map([['done', 10n]]));

  await assert.rejects(pool.run(null, { name: 'fail' }), (err) => {
    assert.ok(err instanceof RangeError);
    assert.deepEqual([err.message, err.cause], ['bad job', 'input']);
    assert.match(err.stack, /piscina\.mjs:\d+/);
    return true;
  });

  // Aborting terminates a thread that is stuck in a loop; the pool replaces it.
  const started = new Int32Array(new SharedArrayBuffer(4));
  const controller = new AbortController();
  const stuck = pool.run(started, { name: 'spin', signal: controller.signal });
  while (!Atomics.load(started, 0)) await new Promise((resolve) => setTimeout(resolve, 5));
  controller.abort();
  await assert.rejects(stuck, { name: 'AbortError' });

  const request = new AsyncLocalStorage();
  await request.run('r1', async () => {
    assert.equal((await pool.run('again')).key, derive('again'));
    assert.equal(request.getStore(), 'r1');
  });
  assert.ok(pool.completed >= 44);
  assert.ok(pool.histogram.runTime.max > 0 && pool.histogram.runTime.p99 >= pool.histogram.runTime.p50);

  await pool.close();
  console.log('ok piscina');
}
