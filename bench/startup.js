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
const { cell, median, ratio, table } = require('./table.js');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'string', default: '' }, rounds: { type: 'string', default: '15' } },
});

const runtimes = { gyre: [process.execPath], ...peerCommands(options.peers) };

const file = (name) => path.join(__dirname, name);
const EXPRESS = file('programs/express.js');
const NEST = file('stacks/nest.mjs');
const REQUIRE_TRACER = ['--require', file('stacks/tracer/start.js')];
const IMPORT_TRACER = ['--import', file('stacks/tracer/register.mjs')];

const APPLICATIONS = {
  express: { title: 'Express', args: [EXPRESS] },
  'express-require': { title: 'Express, traced by `--require`', args: [...REQUIRE_TRACER, EXPRESS], isTraced: true },
  'express-hook': { title: 'Express, traced by a loader hook', args: [...IMPORT_TRACER, EXPRESS], isTraced: true },
  nest: { title: 'NestJS', args: [NEST] },
  'nest-require': { title: 'NestJS, traced by `--require`', args: [...REQUIRE_TRACER, NEST], isTraced: true },
  'nest-hook': { title: 'NestJS, traced by a loader hook', args: [...IMPORT_TRACER, NEST], isTraced: true },
  fastify: { title: 'Fastify', args: [file('programs/fastify.js')] },
};
const WORKLOADS = {
  'one-line': { title: 'A one-line script', args: [file('programs/one-line.js')] },
  worker: { title: 'A worker thread, until its first message', args: [file('programs/worker.js')], timesItself: true },
  ...APPLICATIONS,
};
const COLD = 'gyre, empty cache';
const TIME_TO_FILL_CACHES_MS = 1500;

/** Returns milliseconds, and what the program printed. The program is killed `lingerMs` later, so none gains from ending cleanly. */
async function timeStart([program, ...args], caches, lingerMs = 0) {
  const env = { ...ENVIRONMENT, XDG_CACHE_HOME: caches, NODE_NO_WARNINGS: '1' };
  const began = performance.now();
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const [output] = await Promise.race([once(child.stdout, 'data'), closed]);
  const elapsed = performance.now() - began;
  await Promise.race([sleep(lingerMs), closed]);
  child.kill('SIGKILL');
  await closed;
  assert.match(String(output), /^\d+\n$/, `${program} did not start`);
  return { elapsed, printed: Number(output) };
}

/** Returns each entrant's figures. Rounds are interleaved, so that noise falls on all alike. */
async function measure(name, scratch) {
  const { args, isTraced, timesItself } = WORKLOADS[name];
  // Bun and Deno have other ways to load a tracer.
  const names = Object.keys(runtimes).filter((runtime) => !isTraced || runtime === 'gyre' || runtime === 'node');
  const entrants = names.map((runtime) => ({ label: runtime, command: [...runtimes[runtime], ...args], figures: [] }));
  for (const { command } of entrants) await timeStart(command, scratch, TIME_TO_FILL_CACHES_MS);
  if (name in APPLICATIONS) entrants.push({ ...entrants[0], label: COLD, figures: [] });
  for (let round = 1; round <= Number(options.rounds); round++) {
    for (const { label, command, figures } of entrants) {
      const caches = label === COLD ? fs.mkdtempSync(path.join(scratch, 'empty-')) : scratch;
      const { elapsed, printed } = await timeStart(command, caches);
      figures.push(timesItself ? printed / 1000 : elapsed);
    }
    console.error(
      `${name}, round ${round}: ${entrants.map((e) => `${e.label} ${e.figures.at(-1).toFixed(1)}`).join(', ')}`,
    );
  }
  return Object.fromEntries(entrants.map(({ label, figures }) => [label, figures]));
}

async function main() {
  const peers = Object.keys(runtimes).slice(1);
  const columns = ['gyre', COLD, ...peers];
  const rows = [];
  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  for (const name of positionals.length > 0 ? positionals : Object.keys(WORKLOADS)) {
    if (!WORKLOADS[name]) throw new Error(`No workload "${name}". There are: ${Object.keys(WORKLOADS).join(', ')}`);
    const results = await measure(name, scratch.path);
    const ratios = peers.map((peer) => ratio(median(results[peer] ?? []), median(results.gyre)));
    rows.push([WORKLOADS[name].title, ...columns.map((label) => cell(results[label])), ...ratios]);
  }
  console.log(table(['Start-up, ms: median (range)', ...columns, ...peers.map((peer) => `${peer} / gyre`)], rows));
}

main();
