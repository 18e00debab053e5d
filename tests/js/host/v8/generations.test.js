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
  const work = () => {
    globalThis.kept = Array.from({ length: 800_000 }, (_, i) => ({ i }));
  };
  // During incremental marking it can briefly hold a few pages more than its size.
  const size = youngAfter(work, ['--no-incremental-marking']);
  assert(size > 0 && size <= 8, size);
});

test("a flag of the user's for its growth is respected", () => {
  const work = () => {
    globalThis.kept = Array.from({ length: 800_000 }, (_, i) => ({ i }));
  };
  const size = youngAfter(work, ['--semi-space-growth-factor=8']);
  assert(size > 16, size);
});

/** How much of the heap was in use, in MB, when each of the first two full collections began. */
function fullCollectionsAt(flags) {
  const work = () => {
    globalThis.kept = [];
    for (let i = 0; i < 4_500_000; i++) kept[i >> 10] = { i, next: kept[i >> 10] };
  };
  const { stdout } = runScript(`(${work})()`, { flags: ['--trace-gc', '--no-incremental-marking', ...flags] });
  return Array.from(stdout.matchAll(/Mark-Compact ([\d.]+)/g), ([, megabytes]) => Number(megabytes));
}

test('an old generation that made little garbage gets less room than V8 would give it, unless a flag says otherwise', () => {
  const [first, second] = fullCollectionsAt(['--max-semi-space-size=4']);
  assert(first < 48 && second < 2.8 * first, `${first}, ${second}`);
  const [given, later] = fullCollectionsAt(['--max-semi-space-size=4', '--heap-growing-percent=300']);
  assert(later > 2.8 * given, `${given}, ${later}`);
});
