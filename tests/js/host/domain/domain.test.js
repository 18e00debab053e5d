const assert = require('node:assert/strict');
const domain = require('node:domain');
const { EventEmitter, once } = require('node:events');
const { test } = require('node:test');

test('an error thrown in a later callback reaches the domain', async () => {
  const scope = domain.create();
  scope.run(setTimeout, () => setImmediate(() => JSON.parse('{')));
  assert.equal(process.domain, null);
  const [error] = await once(scope, 'error');
  assert.deepEqual([error.name, error.domainThrown], ['SyntaxError', true]);
});

test("an emitter's error goes to the domain it was made in", () => {
  const seen = [];
  const scope = domain.create().on('error', (error) => seen.push(error.domainEmitter));
  const emitter = scope.run(() => new EventEmitter());
  emitter.emit('error', new Error());
  assert.deepEqual(seen, [emitter]);
});

test('entering a domain on each round of a loop does not deepen the stack', async () => {
  const scope = domain.create();
  const depth = await new Promise((resolve) => {
    const round = (left) => scope.run(() => (left ? setImmediate(round, left - 1) : resolve(domain._stack.length)));
    round(20);
  });
  assert.equal(depth, 2);
});
