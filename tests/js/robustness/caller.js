// Calls every target of one group, in the working folder, and keeps the name of the current one in descriptor 3.
// Usage: caller.js GROUP ROUNDS SEED [FIRST_TARGET]

const { writeSync } = require('node:fs');
const { seededRandom } = require('../support/random.js');
const byHand = require('./targets.js');
const { isCheap, makeDrawer, sabotage } = require('./values.js');

const [group, rounds, seed, first = 0] = process.argv.slice(2);
const WITHHELD = ['then', 'fd', 'fs'];
const SLOW_ROUNDS = 8;
const note = (text) => writeSync(3, text.padEnd(400), 0);
const ignore = () => {};

async function main() {
  const targets = byHand[group]?.() ?? require('./everything.js').targetsOf(group);
  let [index, calls] = [-1, 0];
  for await (const { name, call, isAwaited, isSlow } of targets) {
    if (++index < first) continue;
    const random = seededRandom(Number(seed) + index);
    const draw = Object.assign(makeDrawer(random, WITHHELD), { cheap: makeDrawer(random, WITHHELD, isCheap) });
    note(`${index} ${name}`);
    for (let round = 0; round < (isSlow ? rounds / SLOW_ROUNDS : rounds); round++, calls++) {
      sabotage.clear();
      try {
        const result = call(draw, 1 + random(4), round);
        if (isAwaited) await result;
      } catch {}
    }
    await new Promise(setImmediate);
  }
  note(`done: ${index + 1} targets, ${calls} rounds`);
}

// Throwing later is as good as throwing at once.
process.on('uncaughtException', ignore).on('unhandledRejection', ignore);

// cluster.fork() runs this file again, with a channel.
if (!process.send) {
  main()
    .catch((error) => note(`${error.stack}`))
    .finally(() => process.reallyExit(0));
}
