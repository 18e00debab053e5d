// Runs the same generated programs on gyre and on Node, and fails if their bytes or events differ.
// Usage: fence.sh gyre compare.js --peers FOLDER [--count N] [--seed FIRST] [--scene PATTERN] [--show N] [--gyre FILE]

const path = require('node:path');
const { parseArgs } = require('node:util');
const { issue } = require('../../js/support/certificates');
const { judge } = require('./judge');
const { makeProgram } = require('./programs');
const { kindOf, showDifference, showProgram } = require('./report');
const { Runtime } = require('./runtime');
const { shrink } = require('./shrink');

const text = (byDefault) => ({ type: 'string', default: byDefault });
const { values: options } = parseArgs({
  options: {
    peers: text(''),
    count: text('20000'),
    seed: text('1'),
    scene: text(''),
    show: text('10'),
    gyre: text(process.execPath),
  },
});
if (!options.peers) throw new Error('PEERS must name a folder that holds node');

const credentials = issue();
const gyre = new Runtime(options.gyre, credentials);
const node = new Runtime(path.join(options.peers, 'node'), credentials);

async function compareOnce(program, patience) {
  const settings = { copies: program.copies, patience };
  return judge(program, ...(await Promise.all([gyre.run(program, settings), node.run(program, settings)])));
}

/** A difference counts if it comes back, and Node does not do the same when its own timing is disturbed. */
async function compare(program) {
  const first = await compareOnce(program, 1);
  if (first.verdict !== 'different') return first;
  const ours = await gyre.run(program, { copies: program.copies, patience: 8 });
  const theirs = [];
  let outcome;
  const splitting = /^http( server)?$/.test(program.scene) ? [{ splits: true }] : [];
  for (const settings of [{ copies: program.copies }, ...splitting, { copies: 3 }, { spreads: true }]) {
    theirs.push(...(await node.run(program, { ...settings, patience: 8 })));
    outcome = judge(program, ours, theirs);
    if (outcome.verdict === 'different') continue;
    return { verdict: settings.splits ? 'ticks run between the pieces of one read' : 'a race' };
  }
  return outcome;
}

async function explain({ kind, seed, program, count }) {
  const smallest = await shrink(program, async (candidate) => {
    const { difference } = await compare(candidate);
    return difference && kindOf(candidate, difference) === kind;
  });
  const outcome = await compare(smallest);
  const [shown, { difference }] = outcome.difference ? [smallest, outcome] : [program, await compare(program)];
  const details = difference ? showDifference(difference) : '  It does not always differ.';
  console.log(`\nSeed ${seed}, and ${count - 1} like it: ${showProgram(shown)}\n${details}`);
}

async function main() {
  const tally = {};
  const kinds = new Map();
  for (let seed = Number(options.seed), left = Number(options.count); left > 0; seed++) {
    const program = makeProgram(seed);
    if (!new RegExp(options.scene).test(program.scene)) continue;
    left--;
    const { verdict, difference } = await compare(program);
    const row = program.scene + (program.options.secure ? ' over TLS' : '');
    tally[row] ??= { same: 0, different: 0 };
    tally[row][verdict] = (tally[row][verdict] ?? 0) + 1;
    if (!difference) continue;
    const kind = kindOf(program, difference);
    if (!kinds.has(kind)) kinds.set(kind, { kind, seed, program, count: 0 });
    kinds.get(kind).count++;
  }
  const commonest = [...kinds.values()].sort((a, b) => b.count - a.count).slice(0, Number(options.show));
  for (const kind of commonest) await explain(kind);
  for (const row of Object.keys(tally).sort()) console.log(`${row}: ${JSON.stringify(tally[row])}`);
  if (kinds.size > 0) process.exitCode = 1;
  gyre.close();
  node.close();
}

main();
