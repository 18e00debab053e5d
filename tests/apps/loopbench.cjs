// Event loop lag measured with an unreferenced interval and the high resolution clock.
const assert = require('node:assert/strict');
const { pbkdf2 } = require('node:crypto');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const loopbench = require('loopbench');

async function main() {
  // The sampler is never stopped: its timer must not keep the process alive.
  const bench = loopbench({ sampleInterval: 5, limit: 100 });
  const keepAlive = setTimeout(() => assert.fail('the sampler went quiet'), 50_000);
  do await sleep(100);
  while (bench.overLimit);

  const began = performance.now();
  while (performance.now() < began + 250);
  await once(bench, 'load');
  assert.equal(bench.overLimit, true);
  assert.ok(bench.delay >= 240, `delay of ${bench.delay} ms`);
  await once(bench, 'unload');
  assert.ok(bench.delay <= 100);

  // Password hashing runs off the main thread, so timers go on meanwhile.
  let ticks = 0;
  const ticker = setInterval(() => ticks++, 1);
  const key = await promisify(pbkdf2)('password', 'salt', 600_000, 64, 'sha512');
  clearInterval(ticker);
  assert.equal(key.length, 64);
  assert.ok(ticks > 1, `${ticks} ticks`);

  const stopped = loopbench({ sampleInterval: 1, limit: -1000 });
  stopped.on('load', () => assert.fail('a stopped sampler fired'));
  stopped.stop();
  await sleep(30);
  clearTimeout(keepAlive);
}

main().then(() => console.log('ok loopbench'));
