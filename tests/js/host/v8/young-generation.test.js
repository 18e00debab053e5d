const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runScript } = require('../../support/script.js');

/** The young generation's size in MB, both halves, after `work` has run. */
function youngAfter(work, flags) {
  const report = `require('v8').getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space').space_size`;
  return runScript(`(${work})(); console.log(${report} / 2 ** 20)`, { flags }).stdout;
}

test('the young generation grows for a program that spends its time in scavenges', () => {
  const size = youngAfter(() => {
    const ring = new Array(200_000);
    for (let i = 0; i < 30_000_000; i++) ring[i % ring.length] = { i };
  });
  assert(size > 8, size);
});

test('it stays small for a few bursts of survivors, which would make V8 grow it', () => {
  const size = youngAfter(() => {
    globalThis.kept = Array.from({ length: 800_000 }, (_, i) => ({ i }));
  });
  assert(size > 0 && size <= 8, size);
});
