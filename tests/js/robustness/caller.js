// Calls every target of one group, in the working folder. Usage: caller.js GROUP ROUNDS SEED [FIRST_TARGET]

const fs = require('node:fs');
const { seededRandom } = require('../support/random.js');
const groups = require('./targets.js');
const { makeDrawer, sabotage } = require('./values.js');

const [group, rounds, seed, first = 0] = process.argv.slice(2);
const journal = fs.openSync('journal', 'w');
const ignore = () => {};

// Throwing later is as good as throwing at once.
process.on('uncaughtException', ignore).on('unhandledRejection', ignore);

async function main() {
  let calls = 0;
  for (const [index, { name, call, isAwaited }] of [...groups[group]()].entries()) {
    if (index < first) continue;
    const random = seededRandom(Number(seed) + index);
    const draw = makeDrawer(random, ['then', 'fd', 'fs']);
    fs.writeSync(journal, `${index} ${name}`.padEnd(80), 0);
    for (let round = 0; round < rounds; round++, calls++) {
      sabotage.clear();
      try {
        const result = call(draw, 1 + random(4), round);
        if (isAwaited) await result;
      } catch {}
    }
    await new Promise(setImmediate);
  }
  console.log(`${calls} calls`);
}

main().then(
  () => process.exit(),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
