// Throughput against the number of loops, or of cluster workers. The handler computes, so that the load generator
// needs little of the cores that it shares with them.

const os = require('node:os');
const { programFile } = require('../entrants.js');
const { lineChart } = require('../report/plots.js');
const { interleave } = require('../rounds.js');
const { ALL_CORES, freePort, Server } = require('../server.js');
const { cell, median, ratio, table } = require('../table.js');

const TITLE = 'Requests a second, with a handler that computes';
const WORKLOAD = { expected: '1999000' };
const CORES = os.availableParallelism();
const COUNTS = [...new Set([...[1, 2, 4, 8, 16, 32].filter((count) => count < CORES), CORES])];

async function measure(count, { entrants, rounds = 3, seconds }) {
  await using running = new AsyncDisposableStack();
  const servers = {};
  return await interleave(`${count} loops`, entrants.runtimes, rounds, async (name, round) => {
    if (round === 0) {
      const [flags, workers] = name === 'gyre' ? [[`--loops=${count}`], 0] : [[], count];
      const command = [...entrants.commands[name], ...flags, programFile('compute')];
      const env = { BENCH_PORT: await freePort(), BENCH_WORKERS: workers };
      servers[name] = running.use(await Server.start(command, env, ALL_CORES));
      servers[name].load(WORKLOAD, seconds * 2);
    }
    await servers[name].check(WORKLOAD);
    return servers[name].load(WORKLOAD, seconds * 1.5).perSecond;
  });
}

async function run(settings) {
  if (!settings.entrants.has('wrk')) return { markdown: '' };
  const results = [];
  for (const count of COUNTS) results.push(await measure(count, settings));
  const series = settings.entrants.runtimes.map((name) => [name, results.map((result) => result[name])]);
  const rows = series.map(([name, each]) => [name, ...each.map(cell), ratio(median(each.at(-1)), median(each[0]))]);
  const figures = table(
    [TITLE, ...COUNTS.map((count) => `${count} loop${count > 1 ? 's' : ''}`), `${CORES} / 1`],
    rows,
  );
  return {
    markdown: `![${TITLE}, by the number of loops](plots/loops.svg)\n\n${figures}`,
    plots: { loops: lineChart(TITLE, Object.fromEntries(series), { labels: COUNTS, axis: 'loops or workers' }) },
  };
}

module.exports = { uses: ['wrk'], run };
