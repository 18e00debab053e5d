const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');

test('hello-timer prints hello, then world, and ends', () => {
  const example = require.resolve('../../../examples/hello-timer.js');
  assert.equal(execFileSync(process.execPath, [example], { encoding: 'utf8' }), 'hello\nworld\n');
});
