// What `make test-suites` relies on, without the packages' suites.

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { findDifferences, readOutcomes } = require('../../suites/outcomes.js');
const { makeFolder } = require('../support/folder.js');
const { runGyre } = require('../support/script.js');

test("outcomes are read from TAP and from Jest's list, and a skip is neither a pass nor a failure", () => {
  const output = [
    'ok 1 first',
    '    not ok 2 - on port 40123 # time=3.5ms',
    'ok 3 - later # SKIP',
    'not ok 4 - some day # TODO',
    'okay',
    '  ✓ third (12 ms)',
    '  ✕ fourth',
  ].join('\r\n');
  assert.deepEqual(readOutcomes({ status: 'fail', output }), {
    passed: ['first', 'third'],
    failed: ['on port N', 'fourth'],
  });
});

test('a crash or a hang is a failure, and a silent success is one pass', () => {
  assert.deepEqual(readOutcomes({ status: 'fail', output: 'ok 1 a' }), { passed: ['a'], failed: ['(fail)'] });
  assert.deepEqual(readOutcomes({ status: 'timeout', output: 'not ok 1 a' }).failed, ['a', '(timeout)']);
  assert.deepEqual(readOutcomes({ status: 'pass', output: '' }), { passed: ['(pass)'], failed: [] });
});

test('a difference is a test that fails on gyre alone, or that gyre does not reach', () => {
  const node = { passed: ['a', 'same', 'b'], failed: ['same'] };
  assert.deepEqual(findDifferences(node, node), []);
  assert.deepEqual(findDifferences(node, { passed: ['a', 'b'], failed: ['same', 'same'] }), ['same']);
  assert.deepEqual(findDifferences(node, { passed: ['a'], failed: ['same'] }), ['(did not run: 2)']);
});

test('a checkout that is absent is refused, with the commands that make it', (t) => {
  const at = makeFolder(t, { node: '' });
  const runner = path.join(__dirname, '../../suites/run.js');
  const { status, stderr } = runGyre([runner, `--suites=${at()}`, `--peers=${at()}`, '--only=ws']);
  assert.equal(status, 2);
  assert.match(stderr, /^git clone \S+\/websockets\/ws ws\ngit -C ws checkout \w{10}$/m);
});
