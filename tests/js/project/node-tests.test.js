// What `make test-node` relies on, without Node's suite.

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { isExpected, readExpectedFailures, readTests } = require('../../node/lists.js');
const { makeFolder } = require('../support/folder.js');
const { runGyre } = require('../support/script.js');

const FOLDER = path.join(__dirname, '../../node');

test('no test is listed twice, and every expected failure is listed', () => {
  const files = ['tests.txt', 'more.txt'].flatMap((list) => readTests(path.join(FOLDER, list))).map(({ file }) => file);
  const listed = new Set(files);
  assert.equal(listed.size, files.length);
  assert.deepEqual(
    [...readExpectedFailures().keys()].filter((file) => !listed.has(file)),
    [],
  );
});

test('a pass of a listed test is as unexpected as a failure of another', () => {
  const expectedOf = (kind) => ['pass', 'fail', 'skip', 'timeout'].filter((status) => isExpected(status, kind));
  assert.deepEqual(expectedOf(undefined), ['pass']);
  assert.deepEqual(expectedOf('private'), ['fail', 'skip', 'timeout']);
  assert.deepEqual(expectedOf('unsteady'), ['pass', 'fail', 'skip', 'timeout']);
});

test('an expected failure needs a known kind and a reason', (t) => {
  const at = makeFolder(t, {
    good: '\uFEFF# A comment\r\n\r\na.js\tmissing\twhy\r\n',
    kind: 'a.js\todd\twhy',
    reason: 'a.js\tmissing',
  });
  assert.deepEqual([...readExpectedFailures(at('good'))], [['a.js', 'missing']]);
  for (const name of ['kind', 'reason']) assert.throws(() => readExpectedFailures(at(name)), /a\.js needs a kind/);
});

test('a suite that is absent, or of another version, is refused by name', (t) => {
  const at = makeFolder(t, { 'other/test/common/index.js': '' });
  for (const [args, message] of [
    [[], /make test-node SUITE=DIR/],
    [[`--suite=${at()}`], /has no test\/common/],
    [[`--suite=${at('other')}`], /lacks test\/.*Node 25\.8\.1/],
    [[`--suite=${at('other')}`, '--only=fs,nothing'], /No listed module or test is called "nothing"/],
  ]) {
    const { status, stderr } = runGyre([path.join(FOLDER, 'run.js'), ...args]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
