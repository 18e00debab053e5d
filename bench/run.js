// Measures the server's CPU time a request, for gyre and its peers. docs/performance.md has the method.
// Usage: gyre bench/run.js [--peers FOLDER] [--rounds N] [--seconds N] [WORKLOAD...]

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { CLIENT_CORE, peerCommands, Server } = require('./server.js');
const { cell, median, row } = require('./table.js');
const workloads = require('./workloads.js');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: { type: 'string', default: '' },
    rounds: { type: 'string', default: '5' },
    seconds: { type: 'string', default: '2' },
  },
});

const BARE = path.join(path.dirname(process.execPath), 'bare-responder');
const PEER_COMMANDS = peerCommands(options.peers);
const peers = Object.keys(PEER_COMMANDS);

function commandsFor(name) {
  const program = path.join(__dirname, 'programs', `${name}.js`);
  const commands = { gyre: [process.execPath, program] };
  for (const peer of peers) commands[peer] = [...PEER_COMMANDS[peer], program];
  if (workloads[name].hasFloor) commands.bare = [BARE];
  return commands;
}

/** Returns each runtime's figures, in rising order. Rounds are interleaved, so that noise falls on all alike. */
async function measure(name, scratch) {
  const workload = workloads[name];
  const running = [];
  const start = async (...args) => running[running.push(await Server.start(...args)) - 1];
  try {
    const env = { BENCH_FILE: path.join(scratch, 'file') };
    if (workload.file) fs.writeFileSync(env.BENCH_FILE, workload.file);
    if (workload.hasUpstream) env.BENCH_UPSTREAM = (await start([BARE], {}, CLIENT_CORE)).port;

    const entrants = [];
    for (const [runtime, command] of Object.entries(commandsFor(name))) {
      const server = await start(command, env);
      await server.check(workload);
      server.load(workload, 2); // Warms the compiler up.
      entrants.push({ runtime, server, figures: [] });
    }
    for (let round = 1; round <= Number(options.rounds); round++) {
      for (const { server, figures } of entrants) figures.push(server.load(workload, options.seconds).cpuPerRequest);
      console.error(
        `${name}, round ${round}: ${entrants.map((e) => `${e.runtime} ${e.figures.at(-1).toFixed(1)}`).join(', ')}`,
      );
    }
    return Object.fromEntries(entrants.map(({ runtime, figures }) => [runtime, figures.sort((a, b) => a - b)]));
  } finally {
    await Promise.all(running.map((server) => server.stop()));
  }
}

async function main() {
  const columns = ['gyre', ...peers, 'bare'];
  const heading = ['CPU µs a request: median (range)', ...columns, ...(peers.length > 0 ? ['best peer / gyre'] : [])];
  const table = [row(heading), row(heading.map(() => '---'))];
  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  for (const name of positionals.length > 0 ? positionals : Object.keys(workloads)) {
    if (!workloads[name]) throw new Error(`No workload "${name}". There are: ${Object.keys(workloads).join(', ')}`);
    const results = await measure(name, scratch.path);
    const cells = [workloads[name].title, ...columns.map((runtime) => cell(results[runtime]))];
    if (peers.length > 0)
      cells.push((Math.min(...peers.map((peer) => median(results[peer]))) / median(results.gyre)).toFixed(2));
    table.push(row(cells));
  }
  console.log(table.join('\n'));
}

main();
