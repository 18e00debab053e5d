// Optimised code calls other C++ functions to measure and write text. They must agree with the ordinary ones.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

function program(optimise) {
  const { deepEqual } = require('node:assert/strict');
  const flat = (text) => Buffer.from(text).toString();
  const ascii = flat('0123456789abcdef'.repeat(3));
  const texts = [ascii, flat('Grüße aus Köln, schöne Grüße'), flat('€'.repeat(20)), ascii.slice(2), ascii + ascii];
  const targets = [() => Buffer.alloc(40), () => Buffer.alloc(100), () => Buffer.alloc(300).subarray(7, 30)];

  function use(target, text, at, encoding) {
    return [Buffer.byteLength(text, encoding), target.write(text, at, encoding), Buffer.from(text, encoding), target];
  }
  function useAll() {
    const results = [];
    for (const encoding of ['utf8', 'latin1', 'ascii', 'utf16le', 'hex', 'base64', 'base64url'])
      for (const text of texts)
        for (const target of targets) for (const at of [0, 3, 23]) results.push(use(target(), text, at, encoding));
    return results;
  }

  const expected = useAll();
  for (let round = 0; round < 3; round++) {
    optimise(use, useAll);
    deepEqual(useAll(), expected);
  }
  console.log(expected.length);
}

test('text is measured and written alike by optimised code', () => {
  const optimise = '(f, warm) => { %PrepareFunctionForOptimization(f); warm(); %OptimizeFunctionOnNextCall(f); }';
  const flags = ['--allow-natives-syntax', '--no-concurrent-recompilation', '--invocation-count-for-turbofan=400'];
  const { stdout, stderr } = spawnSync(process.execPath, [...flags, '-e', `(${program})(${optimise})`], {
    encoding: 'utf8',
  });
  assert.deepEqual({ stdout, stderr }, { stdout: '315\n', stderr: '' });
});
