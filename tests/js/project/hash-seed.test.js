const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runScript } = require('../support/script');

// No script can see the seed, but the header of a code cache has a hash of the V8 flags that are set.
const flagsTag = (...flags) =>
  runScript(() => console.log(new (require('node:vm').Script)('').createCachedData().readUInt32LE(12)), { flags })
    .stdout;

test('each process draws its own hash seed', () => {
  assert.notEqual(flagsTag('--no-lazy'), flagsTag());
  assert.equal(flagsTag('--rehash-snapshot'), flagsTag());
});
