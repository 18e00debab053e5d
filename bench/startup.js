// Measures how long gyre and its peers take to start: from spawn() to the program's first output.
// Usage: gyre bench/startup.js [--peers FOLDER] [--rounds N] [WORKLOAD...]

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { parseArgs } = require('node:util');
const { ENVIRONMENT, peerCommands } = require('./server.js');
const { cell, median, row } = require('./table.js');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'string', default: '' }, rounds: { type: 'string', default: '21' } },
});

const runtimes = { gyre: [process.execPath], ...peerCommands(options.peers) };

const WORKLOADS = {
  'one-line': { title: 'A one-line script' },
  express: { title: 'Express until it listens' },
  'express-first': { title: 'Express until it listens, with empty caches', program: 'express', cold: true },
  fastify: { title: 'Fastify until it listens' },
  worker: { title: 'A worker thread, until its first message', timesItself: true },
};
const TIME_TO_FILL_CACHES_MS = 1000;

/** Returns milliseconds, and what the program printed. The program is killed `lingerMs` later, so none gains from ending cleanly. */
async function timeStart([program, ...args], caches, lingerMs = 0) {
  const env = { ...ENVIRONMENT, XDG_CACHE_HOME: caches };
  const began = performance.now();
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const [output] = await Promise.race([once(child.stdout, 'data'), closed]);
  const elapsed = performance.now() - began;
  await sleep(lingerMs);
  child.kill('SIGKILL');
  await closed;
  assert.match(String(output), /^\d+\n$/, `${program} did not start`);
  return { elapsed, printed: Number(output) };
}

/** Returns each runtime's figures, in rising order. Rounds are interleaved, so that noise falls on all alike. */
async function measure(name, scratch) {
  const { program = name, cold, timesItself } = WORKLOADS[name];
  const entrants = Object.entries(runtimes).map(([runtime, command]) => ({
    runtime,
    command: [...command, path.join(__dirname, 'programs', `${program}.js`)],
    figures: [],
  }));
  for (const { command } of entrants) await timeStart(command, scratch, TIME_TO_FILL_CACHES_MS);
  for (let round = 1; round <= Number(options.rounds); round++) {
    const caches = cold ? fs.mkdtempSync(path.join(scratch, 'empty-')) : scratch;
    for (const { command, figures } of entrants) {
      const { elapsed, printed } = await timeStart(command, caches);
      figures.push(timesItself ? printed / 1000 : elapsed);
    }
    console.error(
      `${name}, round ${round}: ${entrants.map((e) => `${e.runtime} ${e.figures.at(-1).toFixed(1)}`).join(', ')}`,
    );
  }
  return Object.fromEntries(entrants.map(({ runtime, figures }) => [runtime, figures.sort((a, b) => a - b)]));
}

async function main() {
  const peers = Object.keys(runtimes).slice(1);
  const heading = ['Start-up, ms: median (range)', 'gyre', ...peers, ...peers.map((peer) => `${peer} / gyre`)];
  const table = [row(heading), row(heading.map(() => '---'))];
  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  for (const name of positionals.length > 0 ? positionals : Object.keys(WORKLOADS)) {
    if (!WORKLOADS[name]) throw new Error(`No workload "${name}". There are: ${Object.keys(WORKLOADS).join(', ')}`);
    const results = await measure(name, scratch.path);
    const ratios = peers.map((peer) => (median(results[peer]) / median(results.gyre)).toFixed(2));
    table.push(row([WORKLOADS[name].title, ...Object.values(results).map(cell), ...ratios]));
  }
  console.log(table.join('\n'));
}

main();
