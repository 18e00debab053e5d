// A small run of the programs that `make compare` gives to Node too.

const assert = require('node:assert/strict');
const { after, test } = require('node:test');
const { violations } = require('../../../hostile/behaviour/invariants');
const { makeProgram } = require('../../../hostile/behaviour/programs');
const { showProgram } = require('../../../hostile/behaviour/report');
const { Runtime } = require('../../../hostile/behaviour/runtime');
const { issue } = require('../../support/certificates');

const gyre = new Runtime(process.execPath, issue());
after(() => gyre.close());

const programs = Array.from({ length: 300 }, (_, index) => ({ ...makeProgram(index + 1), copies: 1 }));
const describe = (program) => `seed ${programs.indexOf(program) + 1}: ${showProgram(program)}`;

test('bytes arrive whole or with an error, events come once, and callbacks come in order', async () => {
  for (const program of programs) {
    const [journal] = await gyre.run(program);
    assert.deepEqual(violations(program, JSON.parse(journal)), [], describe(program));
  }
});

test('a program does the same with sixteen ready sockets as with one', async () => {
  // Without fence.sh, how much of a long write the kernel takes at once varies.
  const determinate = programs.filter((program) => !/"(huge|big)"/.test(JSON.stringify(program))).slice(0, 100);
  for (const program of determinate) {
    const run = async (patience) => [
      await gyre.run(program, { patience }),
      await gyre.run(program, { copies: 16, patience }),
    ];
    let [one, sixteen] = await run(1);
    // A busy kernel may put off a delivery until after the turn.
    if (`${one}` !== `${sixteen}`) [one, sixteen] = await run(100);
    assert.deepEqual(sixteen.map(JSON.parse), one.map(JSON.parse), describe(program));
  }
});

test('the invariants notice a loss, a repeated event and callbacks out of order', () => {
  const check = (turn) => violations({ scene: 'tcp', options: {} }, [turn]);
  assert.deepEqual(check({ client: ['call end #1 "AB"', 'finish'], server: ['arrives', 'data AB', 'end'] }), []);
  assert.deepEqual(check({ client: ['call end #1 "AB"', 'finish'], server: ['arrives', 'data A', 'end'] }), [
    'server takes a cut body for a whole one',
  ]);
  assert.deepEqual(check({ client: ['error a', 'error b', 'callback of write #2', 'callback of write #1'] }), [
    "client emits 'error' twice",
    'client calls callbacks out of order',
  ]);
});
