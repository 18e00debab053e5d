// How servers behave when a handler blocks or the load is too high. All traffic stays on loopback.
// Usage: gyre bench/load.js [--peers FOLDER] [--seconds N] [stall] [overload] [scale] [overhead]

const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { parseArgs } = require('node:util');
const { offer, poisson } = require('./arrivals.js');
const { ALL_CORES, freePort, peerCommands, Server } = require('./server.js');
const { median } = require('./table.js');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'string', default: '' }, seconds: { type: 'string', default: '10' } },
});
const SECONDS = Number(options.seconds);
if (!(SECONDS >= 4 && SECONDS <= 120)) throw new Error('--seconds must be from 4 to 120');

const PEERS = Object.entries(peerCommands(options.peers));
const program = (name) => path.join(__dirname, 'programs', `${name}.js`);
const gyre = (...flags) => [['gyre', ...flags].join(' '), [process.execPath, ...flags]];
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

/** Returns a row for each entrant, which is a name, a command, and more variables if it needs them. */
async function compare(entrants, name, plan, summarise) {
  const rows = [];
  for (const [title, command, env] of entrants) {
    const variables = { BENCH_PORT: await freePort(), ...env };
    const server = await Server.start([...command, program(name)], variables, ALL_CORES);
    try {
      await sleep(700); // For its other processes.
      rows.push([title, summarise(await offer(server.port, plan))]);
    } finally {
      await server.stop();
    }
    console.error(rows.at(-1).join(': '));
  }
  return rows;
}

const onLoops = (count) => [
  gyre(`--loops=${count}`),
  ...PEERS.map(([name, command]) =>
    count > 1 ? [`${name}, cluster`, command, { BENCH_WORKERS: count }] : [name, command],
  ),
];

/** Successes a second, from the end of the first second to the end of the arrivals. */
function servedRate(results, seconds) {
  const isCounted = ({ status, at, latency }) =>
    status === 200 && at + latency >= 1000 && at + latency < seconds * 1000;
  return results.filter(isCounted).length / (seconds - 1);
}

const scenarios = {
  async stall() {
    const plan = poisson(500, SECONDS).map((at) => ({ at, path: '/' }));
    for (let at = 1000; at < SECONDS * 1000; at += 2000) plan.push({ at, path: '/block' });
    const rows = await compare(onLoops(2), 'load-http', plan, (results) => {
      const cheap = results.filter((result) => result.path === '/').sort((a, b) => a.latency - b.latency);
      const at = (share) => cheap[Math.floor(cheap.length * share)].latency.toFixed(1);
      const failed = results.filter(({ status }) => status !== 200).length;
      return `cheap p50 ${at(0.5)} ms, p99 ${at(0.99)} ms; ${failed} of ${results.length} failed`;
    });
    return { '500 cheap requests a second, and every 2 s one that blocks for 1 s': rows };
  },

  async overload() {
    const guarded = PEERS.filter(([name]) => name === 'node').map(([, command]) => [
      'node, under-pressure at 100 ms',
      command,
      { BENCH_DELAY: 100 },
    ]);
    const plan = poisson(100, SECONDS).map((at) => ({ at, path: '/work' }));
    const rows = await compare([gyre('--shed'), ...PEERS, ...guarded], 'load-fastify', plan, (results) => {
      const timely = results.filter(({ status, latency }) => [200, 503].includes(status) && latency <= 250);
      const served = percent(servedRate(results, SECONDS), 50);
      return `${served} of capacity served; ${percent(timely.length, results.length)} answered within 250 ms`;
    });
    return { 'Fastify with a capacity of 50 a second, offered 100': rows };
  },

  async scale() {
    const tables = {};
    const seconds = SECONDS / 2;
    for (const loops of [1, 2]) {
      const limit = loops * 100;
      const plan = poisson(limit * 1.15, seconds).map((at) => ({ at, path: '/work' }));
      const title = `10 ms of work and 50 ms of waiting, offered 15% over the limit of ${limit} a second`;
      tables[title] = await compare(onLoops(loops), 'load-http', plan, (results) => {
        const rate = servedRate(results, seconds);
        return `${rate.toFixed(0)} a second, ${percent(rate, limit)} of the limit`;
      });
    }
    return tables;
  },

  // Closed-loop, with wrk, as bench/run.js does it. The supervisor's and the sentinel's time counts.
  async overhead() {
    const flags = ['--loops=1', '--shed', '--watchdog', '--watchdog-kill=10000', '--metrics=0'];
    const entrants = [gyre(), gyre(...flags)].map(([title, command]) => ({ title, command, figures: [] }));
    for (let round = 0; round <= SECONDS * 1.4; round++) {
      // Two processes of one program differ by a few percent, so each round has new ones.
      for (const { command, figures } of round % 2 === 0 ? entrants : entrants.toReversed()) {
        const server = await Server.start([...command, program('hello')]);
        try {
          server.load({}, 1);
          figures.push(server.load({}, 2).cpuPerRequest);
        } finally {
          await server.stop();
        }
      }
    }
    const describe = (figures) => {
      const ratio = median(figures.map((cost, round) => cost / entrants[0].figures[round]));
      return `${median(figures).toFixed(2)} µs of CPU a request, ${percent(ratio, 1)}`;
    };
    return { 'Hello world': entrants.map(({ title, figures }) => [title, describe(figures)]) };
  },
};

async function main() {
  const names = positionals.length > 0 ? positionals : Object.keys(scenarios);
  const unknown = names.find((name) => !Object.hasOwn(scenarios, name));
  if (unknown) throw new Error(`No scenario "${unknown}". There are: ${Object.keys(scenarios).join(', ')}`);
  const lines = ['| Scenario | Server | Result |', '| --- | --- | --- |'];
  for (const name of names) {
    for (const [title, rows] of Object.entries(await scenarios[name]())) {
      lines.push(...rows.map((row, index) => `| ${[index === 0 ? title : '', ...row].join(' | ')} |`));
    }
  }
  console.log(lines.join('\n'));
}

main();
