const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { startExample } = require('../support/example.js');
const { runGyre } = require('../support/script.js');

test('fibonacci-worker prints the number, or what the worker threw', () => {
  const main = path.join(__dirname, '../../../examples/fibonacci-worker/main.js');
  const good = runGyre([main]);
  assert.deepEqual([good.stdout, good.status], ['fib(30) = 832040\n', 0]);
  const bad = runGyre([main, '1.5']);
  assert.deepEqual([bad.stderr, bad.status], ['Not a natural number: 1.5\n', 1]);
});

test('piscina-server answers while fib(40) is being computed', async (t) => {
  const { url } = await startExample(t, 'piscina-server/server.js');
  const get = async (route) => (await fetch(url + route)).text();
  const answers = new Set();
  let result;
  const computed = get('fib').then((text) => {
    result = text;
  });
  while (result === undefined && !answers.has('computing: 1\n')) answers.add(await get(''));
  await computed;
  assert.ok(answers.has('computing: 1\n'));
  assert.equal(result, '102334155\n');
});
