const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const perf = require('node:perf_hooks');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');

// The checks of time are lower bounds and identities, which hold however slow the machine is.
function block(ms) {
  const start = performance.now();
  while (performance.now() - start < ms);
}

function nextEntries(type) {
  return new Promise((resolve) => {
    new PerformanceObserver((list, observer) => {
      observer.disconnect();
      resolve(list.getEntries());
    }).observe({ type });
  });
}

test('the delay monitor sees a block, even straight after enable() or reset()', async (t) => {
  const delay = perf.monitorEventLoopDelay({ resolution: 2 });
  t.after(() => delay.disable());
  for (const begin of [() => delay.enable(), () => delay.reset()]) {
    begin();
    block(60);
    await t.waitFor(() => assert.ok(delay.count > 0), { interval: 1, timeout: 10_000 });
    assert.ok(delay.max >= 60e6, `${delay.max}`);
  }
});

test('utilisation counts a block as active and a sleep as idle', async (t) => {
  await sleep(1);
  const start = performance.now();
  const before = perf.eventLoopUtilization();
  block(40);
  const busy = perf.eventLoopUtilization(before);
  assert.deepEqual([busy.idle, busy.utilization], [0, 1]);
  assert.ok(busy.active >= 40);

  await t.waitFor(() => assert.ok(perf.eventLoopUtilization(before).idle >= 20), { timeout: 10_000 });
  const total = perf.eventLoopUtilization(before);
  assert.ok(total.idle + total.active <= performance.now() - start);
  assert.equal(total.utilization, total.active / (total.idle + total.active));
});

test('a histogram gives the figures of what it recorded', () => {
  const histogram = perf.createHistogram({ highest: 1000 });
  for (let value = 1; value <= 100; value++) histogram.record(value);
  histogram.record(10n ** 9n);
  const { count, min, max, mean, exceeds } = histogram;
  assert.deepEqual({ count, min, max, mean, exceeds }, { count: 100, min: 1, max: 100, mean: 50.5, exceeds: 1 });
  assert.equal(histogram.percentile(99), 99);
  assert.throws(() => histogram.record(0), { code: 'ERR_OUT_OF_RANGE' });
  histogram.add(histogram);
  assert.equal(histogram.count, 200);
});

test('measures span marks, and observers get them', async () => {
  const observed = nextEntries('measure');
  performance.mark('a', { startTime: 5 });
  performance.mark('b', { startTime: 12 });
  const measure = performance.measure('a to b', 'a', 'b');
  assert.deepEqual([measure.startTime, measure.duration], [5, 7]);
  assert.equal((await observed)[0], measure);
  performance.clearMarks('a');
  assert.throws(() => performance.measure('gone', 'a'), { name: 'SyntaxError' });
});

test('timerify() reports a call with its arguments', async () => {
  const observed = nextEntries('function');
  assert.equal(perf.timerify(Math.max)(1, 2), 2);
  const [{ name, detail }] = await observed;
  assert.deepEqual([name, detail], ['max', [1, 2]]);
});

test('collections are reported', async () => {
  let entries;
  nextEntries('gc').then((seen) => {
    entries = seen;
  });
  while (!entries)
    await sleep(
      0,
      Array.from({ length: 1e5 }, () => ({})),
    );
  assert.equal(entries[0].name, 'gc');
  assert.ok(Object.values(perf.constants).includes(entries[0].detail.kind));
});

test('connections and requests are reported', async (t) => {
  const server = http.createServer((_, response) => response.writeHead(201).end());
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const observed = Promise.all([nextEntries('net'), nextEntries('http')]);
  http.get({ host: '127.0.0.1', port, path: '/page', agent: false }, (response) => response.resume());
  const [[connection], requests] = await observed;
  assert.deepEqual(connection.detail, { host: '127.0.0.1', port });
  const { req, res } = requests.find(({ name }) => name === 'HttpRequest').detail;
  assert.deepEqual([req.url, res.statusCode], ['/page', 201]);
});

test('a histogram has a shape, and says what it lacks', () => {
  const histogram = perf.createHistogram();
  assert.deepEqual([histogram.skewness, histogram.kurtosis], [0, 0]);
  for (const value of [1, 2, 3, 9]) histogram.record(value);
  assert.deepEqual([histogram.skewness.toFixed(4), histogram.kurtosis.toFixed(4)], ['0.9794', '-0.7981']);
  assert.throws(() => histogram.ewmaMean, { code: 'ERR_NOT_IMPLEMENTED' });
  assert.throws(() => perf.createHistogram({ halfLife: 10 }), { code: 'ERR_NOT_IMPLEMENTED' });
  assert.equal(histogram.toJSON().count, 4);
});

test('a corrected value counts every missed sample, however many', () => {
  const [corrected, byHand] = [perf.createHistogram(), perf.createHistogram()];
  corrected.recordCorrected(123_456, 37);
  for (let value = 123_456; value >= 37; value -= 37) byHand.record(value);
  assert.deepEqual(corrected.toJSON(), byHand.toJSON());
  corrected.reset();
  corrected.recordCorrected(2 ** 50, 1);
  assert.equal(corrected.count, 2 ** 50);
});

test("the module lists no helper of gyre's own", () => {
  const names = Object.keys(perf).filter((name) => /^[a-z]/.test(name));
  assert.deepEqual(names.sort(), [
    'constants',
    'createHistogram',
    'createSlidingWindowHistogram',
    'eventLoopUtilization',
    'importHistogram',
    'monitorEventLoopDelay',
    'performance',
    'timerify',
  ]);
});
