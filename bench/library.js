// Measures the CPU time of library calls, for gyre and its peers. docs/performance.md has the method.
// Usage: gyre bench/library.js [--peers FOLDER] [--only PEER] [--rounds N] [PATTERN]

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const { parseArgs } = require('node:util');
const calls = require('./library/calls.js');
const { peerCommands } = require('./server.js');

const PROGRAM = path.join(__dirname, 'programs', 'library-calls.js');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: { type: 'string', default: '' },
    only: { type: 'string' },
    rounds: { type: 'string', default: '5' },
  },
});

function start(runtime, [command, ...args], cwd) {
  const child = spawn(path.resolve(command), [...args, PROGRAM], { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  /** Nanoseconds a call, or NaN if the runtime cannot make it. */
  async function sample(name) {
    child.stdin.write(`${name}\n`);
    const { value, done } = await answers.next();
    if (done) throw new Error(`${runtime} ended during "${name}"`);
    if (Number.isNaN(Number(value))) console.error(`${runtime}, ${name}: ${value}`);
    return Number(value);
  }
  return { sample, stop: () => once(child.kill('SIGKILL') && child, 'close') };
}

/** Each runtime's median. Rounds are interleaved, so that noise falls on all alike. */
async function measure(name, runtimes) {
  const figures = runtimes.map(() => []);
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const [i, runtime] of runtimes.entries()) figures[i].push(await runtime.sample(name));
  }
  return figures.map((each) => each.sort((a, b) => a - b)[each.length >> 1]);
}

function geometricMean(ratios) {
  const known = ratios.filter(Number.isFinite);
  return Math.exp(known.reduce((sum, ratio) => sum + Math.log(ratio), 0) / known.length);
}

const row = (cells) => `| ${cells.join(' | ')} |`;
const cell = (number, digits) => (Number.isFinite(number) ? number.toFixed(digits) : 'fails');

async function main() {
  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  const commands = Object.entries({ gyre: [process.execPath], ...peerCommands(options.peers) }).filter(
    ([runtime]) => runtime === 'gyre' || runtime === (options.only ?? runtime),
  );
  const runtimes = commands.map(([runtime, command]) => start(runtime, command, scratch.path));
  const peers = commands.slice(1).map(([runtime]) => runtime);

  const heading = ['CPU ns a call: median', 'gyre', ...peers, ...peers.map((peer) => `${peer} / gyre`)];
  console.log(`${row(heading)}\n${row(heading.map(() => '---'))}`);
  const allRatios = [];
  for (const name of Object.keys(calls).filter((each) => new RegExp(positionals[0] ?? '').test(each))) {
    const times = await measure(name, runtimes);
    if (Number.isNaN(times[0])) process.exitCode = 1;
    const ratios = times.slice(1).map((time) => time / times[0]);
    allRatios.push(ratios);
    console.log(row([name, ...times.map((time) => cell(time, 0)), ...ratios.map((ratio) => cell(ratio, 2))]));
  }
  const means = peers.map((_, i) => `**${cell(geometricMean(allRatios.map((ratios) => ratios[i])), 2)}**`);
  if (peers.length > 0) console.log(row(['**Geometric mean**', ...commands.map(() => ''), ...means]));
  await Promise.all(runtimes.map((runtime) => runtime.stop()));
}

main();
