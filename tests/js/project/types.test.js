const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { runGyre } = require('../support/script');

const root = path.join(__dirname, '../../..');

test("the declarations accept a program that uses gyre's additions, and reject its mistakes", () => {
  const { status, stdout, stderr } = runGyre(['node_modules/.bin/tsc', '-p', 'tests/fixtures/types'], { cwd: root });
  assert.deepEqual({ status, output: stdout + stderr }, { status: 0, output: '' });
});
