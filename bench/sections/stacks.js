// CPU time a request, p99 and peak memory of whole stacks, with real databases.

const path = require('node:path');
const services = require('../../tests/js/support/services.js');
const { CLIENT_CORE, clientFor } = require('../clients.js');
const { barChart } = require('../report/plots.js');
const { interleave } = require('../rounds.js');
const { Server } = require('../server.js');
const workloads = require('../stacks/workloads.js');
const { cell, median, ratio, table } = require('../table.js');

const CONNECTIONS = 50;
// In rounds of the other sections. These programs have far more code to compile.
const [WARM_UP, ROUND] = [10, 2];

const fileOf = (name) => path.join(__dirname, '..', 'stacks', name);
const startBeside = (name, env) => Server.start([process.execPath, fileOf(name)], env, CLIENT_CORE);

async function measure(label, { entrants, rounds = 3, seconds }) {
  const workload = { ...workloads[label], measuresLatency: true };
  const stretched = seconds * (workload.stretch ?? 1);
  await using running = new AsyncDisposableStack();
  const cleanUps = [];
  running.defer(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
  const env = {
    BENCH_FOLDER: entrants.folder,
    BENCH_UPSTREAM: running.use(await startBeside('upstream.js')).port,
    ...(await services[workload.service]?.({ after: (cleanUp) => cleanUps.push(cleanUp) }, [
      'taskset',
      '-c',
      CLIENT_CORE,
    ])),
  };
  const servers = {};
  async function round(name, number) {
    if (number === 0) {
      servers[name] = running.use(await Server.start([...entrants.commands[name], fileOf(workload.program)], env));
      if (workload.audience) running.use(await startBeside(workload.audience, { BENCH_SERVER: servers[name].port }));
      await servers[name].check(workload);
      servers[name].load(workload, stretched * WARM_UP, CONNECTIONS);
    }
    await servers[name].check(workload);
    const { cpuPerRequest, p99 } = servers[name].load(workload, stretched * ROUND, CONNECTIONS);
    return { cpu: cpuPerRequest, p99, memory: servers[name].peakMegabytes() };
  }
  return await interleave(label, entrants.runtimes, rounds, round, ({ cpu }) => cpu);
}

function report(results, { runtimes, peers }) {
  const figures = (label, name, key) => results[label][name].map((round) => round[key]);
  const usual = (label, name, key) => median(figures(label, name, key));
  const peak = (label, name) => figures(label, name, 'memory').at(-1);
  const tabulate = (heading, rowOf) =>
    table(
      heading,
      Object.keys(results).map((label) => [workloads[label].title, ...rowOf(label)]),
    );
  const whole = (figure) => figure?.toFixed(0) ?? 'fails';

  const cpu = tabulate(
    ['CPU µs a request: median (range)', ...runtimes, 'node / gyre', 'best peer / gyre'],
    (label) => {
      const best = Math.min(...peers.map((peer) => usual(label, peer, 'cpu') ?? Infinity));
      const others = [peers.includes('node') ? usual(label, 'node', 'cpu') : undefined, best];
      return [
        ...runtimes.map((name) => cell(figures(label, name, 'cpu'))),
        ...others.map((other) => ratio(other, usual(label, 'gyre', 'cpu'))),
      ];
    },
  );
  const p99 = tabulate(['p99 latency, ms', ...runtimes], (label) =>
    runtimes.map((name) => usual(label, name, 'p99')?.toFixed(1) ?? 'fails'),
  );
  const memory = tabulate(['Peak resident memory, MB', ...runtimes, 'gyre / node'], (label) => [
    ...runtimes.map((name) => whole(peak(label, name))),
    peers.includes('node') ? ratio(peak(label, 'gyre'), peak(label, 'node')) : '',
  ]);
  const groups = Object.keys(results).map((label) => ({
    title: workloads[label].short,
    values: Object.fromEntries(runtimes.map((name) => [name, usual(label, name, 'cpu')])),
  }));
  const stacks = barChart("Server's CPU time a request, µs (shorter is better)", groups);
  return { markdown: [cpu, p99, memory].join('\n\n'), plots: { stacks } };
}

module.exports = {
  rows: Object.keys(workloads),
  uses: ['wrk', 'h2load'],
  async run(settings, picked) {
    const results = {};
    for (const label of picked) {
      if (settings.entrants.has(clientFor(workloads[label]).tool)) results[label] = await measure(label, settings);
    }
    return report(results, settings.entrants);
  },
};
