// node-gyp builds re2, an addon on NAN with its own Abseil, which then runs. It needs Python, make and g++.
// seconds: 1800
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

const require = createRequire(import.meta.url);
const cwd = `${import.meta.dirname}/re2`;
fs.cpSync(`${import.meta.dirname}/node_modules/re2`, cwd, { recursive: true });
// An ordinary install downloads the headers, and takes its settings from process.config.
const options = [`--nodedir=${process.env.HEADERS_PREFIX}`, '--force-process-config', '--jobs=max', '--loglevel=error'];
execFileSync(process.execPath, [require.resolve('node-gyp/bin/node-gyp.js'), 'rebuild', ...options], {
  cwd,
  // The toolchain keeps libuv's headers apart from Node's.
  env: { ...process.env, CXXFLAGS: `-O0 -g0 -w -idirafter '${process.env.HEADERS_PREFIX}/include'` },
  stdio: ['ignore', 'ignore', 'inherit'],
});

const RE2 = require(cwd);
assert.deepEqual({ ...new RE2('(?<word>ż\\w+)', 'u').exec('a żaba').groups }, { word: 'żaba' });
assert.equal(
  'a1b22'.replace(new RE2(/\d+/g), (digits) => digits.length),
  'a1b2',
);
assert.deepEqual(new RE2('b+').exec(Buffer.from('abbc'))[0], Buffer.from('bb'));
assert.equal(new RE2('(a+)+$').test(`${'a'.repeat(100_000)}!`), false);
assert.throws(() => new RE2('(?<=a)b'), SyntaxError);
const source = `const { parentPort, workerData } = require('node:worker_threads');
  parentPort.postMessage(new (require(workerData))(',').split('a,b'));`;
assert.deepEqual(await once(new Worker(source, { eval: true, workerData: cwd }), 'message'), [['a', 'b']]);
console.log('ok re2');
