const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { runScript } = require('../../support/script.js');

function framesOf(action, depth = 20) {
  const descend = (left) => (left === 0 ? action() : descend(left - 1));
  try {
    descend(depth);
  } catch (error) {
    return error.stack.split('\n').filter((line) => line.startsWith('    at '));
  }
  assert.fail('nothing was thrown');
}

test("an error from the library shows the function that was called, and then the script's calls", () => {
  const failures = {
    readFileSync: () => fs.readFileSync('/no/such/file'),
    writeFileSync: () => fs.writeFileSync('/no/such/file', ''),
    lstatSync: () => fs.lstatSync('/no/such/file'),
    statSync: () => fs.statSync(1),
    require: () => require('no-such-module'),
    createPrivateKey: () => require('node:crypto').createPrivateKey('not a key'),
    URL: () => new URL('not a URL'),
  };
  for (const [name, action] of Object.entries(failures)) {
    const [first, ...rest] = framesOf(action);
    assert.match(first, new RegExp(`\\b${name} \\(node:`));
    assert.equal(rest.filter((line) => line.includes(__filename)).length, 9, name);
    assert.equal(rest.length, 9, name);
  }
  assert.equal(Error.stackTraceLimit, 10);
});

test('Error.stackTraceLimit is heeded, and may be frozen', (t) => {
  t.after(() => Object.assign(Error, { stackTraceLimit: 10 }));
  for (const limit of [0, 3, 15]) {
    Error.stackTraceLimit = limit;
    assert.equal(framesOf(() => fs.readFileSync('/no/such/file')).length, limit);
    assert.equal(framesOf(() => fs.statSync(1)).length, limit);
  }
  const { stdout } = runScript(() => {
    Object.freeze(Error);
    for (const path of [1, '/no/such/file']) fs.promises.stat(path).catch((error) => console.log(error.code));
  });
  assert.equal(stdout, 'ERR_INVALID_ARG_TYPE\nENOENT\n');
});
