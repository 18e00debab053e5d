const assert = require('node:assert/strict');
const { test } = require('node:test');
const { EXACT_HEAP_FLAGS, runGyre } = require('../support/script');

// Every process and worker restores the whole snapshot. Before raising this, compare `make bench-startup` with and
// without the change, and see whether the new import can be lazy.
const BUDGET_BYTES = 2_150_000;

test('the heap that a program starts with stays within its budget', () => {
  const { stdout } = runGyre([...EXACT_HEAP_FLAGS, '--print', 'gc(); process.memoryUsage().heapUsed']);
  assert.match(stdout, /^\d+\n$/);
  assert.ok(Number(stdout) <= BUDGET_BYTES, `${Number(stdout)} bytes`);
});
