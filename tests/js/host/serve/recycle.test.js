// The policy has its simulations in tests/unit. These check that it is joined to real heaps and processes.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { scrape } = require('../../support/control.js');
const { isSanitized } = require('../../support/sanitizers.js');
const { App, isRunning, until } = require('../../support/serving.js');

const LEAKING = path.join(__dirname, '../../../fixtures/serve/leaking.js');
// A sanitizer keeps freed memory, and has much of its own.
const ofResidentMemory = { skip: isSanitized };

const start = (t, flags, appetite) =>
  App.start(t, [...flags, `--require=${LEAKING}`], { APPETITE: JSON.stringify(appetite) });

/** The leak pauses once the replacement has begun, so that a slow machine has all the time that it needs. */
async function recycleUnderTraffic(app, reason) {
  const traffic = await app.startTraffic({ count: 2 });
  app.write('hungry');
  const [, pid] = await app.logged(new RegExp(`loop \\d \\(pid (\\d+)\\) is being recycled: ${reason.source}`));
  fs.rmSync(app.at('hungry'));
  await until(() => !isRunning(pid));
  await traffic.more(10);
  await traffic.stop();
  assert.deepEqual(traffic.failures, []);
  assert.doesNotMatch(app.log, /restarting it|was killed/);
  assert((await app.total('recycles')) >= 1);
  assert.equal(await app.total('restarts'), 0);
}

describe('recycling', { concurrency: 6 }, () => {
  // It stops short of the limit, so no loop crashes however late the supervisor runs.
  const HEAP_LEAK = { leak: 0.375, most: 48 };
  const FULL_HEAP = /its heap holds \d+ MB of at most 64 MB, and grows by \d+ MB/;

  test('a loop whose heap leaks is replaced with no flag, and no request is lost', async (t) => {
    const app = await start(t, ['--loops=2', '--max-old-space-size=64'], HEAP_LEAK);
    await recycleUnderTraffic(app, FULL_HEAP);
    const { events } = await app.ask('/status.json');
    assert(events.some(({ event, text }) => event === 'recycling' && FULL_HEAP.test(text)));
    assert(Object.entries(await scrape(app)).some(([name, count]) => name.startsWith('gyre_recycles_total') && count));
  });

  test('a replacement that cannot start leaves the old process serving', async (t) => {
    const app = await start(t, ['--loops=1', '--sticky', '--max-old-space-size=64'], HEAP_LEAK);
    const { pid } = await app.get('/');
    app.write('version', 'broken');
    app.write('hungry');
    await app.logged(/is being recycled/);
    fs.rmSync(app.at('hungry'));
    await app.logged(/the loops stay as they were/);
    assert.equal((await app.get('/')).pid, pid);
    assert.equal(await app.total('recycles'), 0);
  });

  test('--recycle-memory counts Buffers', ofResidentMemory, async (t) => {
    const app = await start(t, ['--recycle-memory=150'], { leak: 1, buffers: true });
    await recycleUnderTraffic(app, /it has \d+ MB of resident memory, and --recycle-memory is 150 MB/);
  });

  const healthy = {
    'a heap that is nearly full from the start': [
      ['--loops=1', '--max-old-space-size=64'],
      { start: 44, garbage: 0.125 },
    ],
    'garbage on the heap': [['--loops=1', '--max-old-space-size=64'], { garbage: 1 }],
    'a program that starts over --recycle-memory': [['--recycle-memory=20'], { start: 50, buffers: true }],
  };
  for (const [what, [flags, appetite]] of Object.entries(healthy)) {
    test(`${what} is no leak`, { skip: appetite.buffers && isSanitized }, async (t) => {
      const app = await start(t, flags, appetite);
      app.write('hungry');
      await app.said('ate');
      assert.doesNotMatch(app.log, /recycled|restarting it/);
    });
  }
});
