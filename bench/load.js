// How servers behave in an outage: a handler that blocks, too much load, a leak. All traffic stays on loopback.
// Usage: gyre bench/load.js [--peers FOLDER] [--seconds N] [--seed N] [--flags="MORE FOR GYRE"] [SCENARIO...]

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { writeCertificate } = require('./entrants.js');
const { Trial } = require('./load/trial.js');
const { peerCommands } = require('./server.js');
const { table } = require('./table.js');

// Each has a `title`, and a `run(trial)` that returns a row for each server: its name, its result and its goal.
const scenarios = {
  ...require('./load/blocking.js'),
  ...require('./load/shedding.js'),
  ...require('./load/leaks.js'),
  ...require('./load/healthy.js'),
};

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: { type: 'string', default: '' },
    seconds: { type: 'string' },
    seed: { type: 'string', default: '1' },
    flags: { type: 'string', default: '' },
  },
});

async function main() {
  const seconds = options.seconds && Number(options.seconds);
  if ('seconds' in options && !(seconds >= 4 && seconds <= 600)) throw new Error('--seconds must be from 4 to 600');
  if (!/^[1-9]\d{0,5}$/.test(options.seed)) throw new Error('--seed must be from 1 to 999999');
  const known = Object.keys(scenarios);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`No scenario "${unknown}". There are: ${known.join(', ')}`);

  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  writeCertificate(scratch.path);
  const lines = [];
  for (const name of positionals.length > 0 ? positionals : known.filter((each) => !scenarios[each].isOptional)) {
    const scenario = scenarios[name];
    console.error(`${name}:`);
    await using trial = new Trial({
      peers: peerCommands(options.peers),
      seconds: seconds ?? scenario.seconds,
      seed: Number(options.seed),
      flags: options.flags.split(' ').filter(Boolean),
      folder: scratch.path,
    });
    const rows = await scenario.run(trial);
    lines.push(...rows.map((row, index) => [index === 0 ? `\`${name}\`: ${scenario.title}` : '', ...row]));
  }
  console.log(table(['Scenario', 'Server', 'Result', 'Goal'], lines));
}

main();
