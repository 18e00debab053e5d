// Throughput, p99 and peak memory of hello world, from 10 to 10,000 connections that are all busy.

const { lineChart } = require('../report/plots.js');
const { interleave } = require('../rounds.js');
const { cell, median, ratio, table } = require('../table.js');
const workloads = require('../workloads.js');

const COUNTS = [10, 100, 1000, 10_000];
const NATIVE = ['nginx', 'apache', 'bare'];
const MEASURES = {
  throughput: { title: 'Thousand requests a second' },
  p99: { title: 'p99 latency, ms', isLogarithmic: true },
  memory: { title: 'Peak resident memory, MB', isLogarithmic: true },
};

/** Each round has a new server, or the peak would include what earlier connections left. */
async function measure(entrants, name, connections, seconds) {
  const workload = { ...workloads.hello, client: 'crowd', warmUp: seconds };
  await using server = await entrants.start(name, workload, { connections });
  const { perSecond, p99 } = server.load(workload, seconds, connections);
  return { throughput: perSecond / 1000, p99, memory: server.peakMegabytes() };
}

async function run({ entrants, rounds = 3, seconds }) {
  const names = [...entrants.runtimes, ...NATIVE.filter((name) => entrants.has(name))];
  entrants.prepare(workloads.hello);
  const results = [];
  for (const count of COUNTS) {
    const once = (name) => measure(entrants, name, count, seconds * (count > 1000 ? 2.5 : 1.25));
    results.push(await interleave(`${count} connections`, names, rounds, once, (result) => result.throughput));
  }

  const labels = COUNTS.map((count) => count.toLocaleString('en'));
  const parts = [];
  const plots = {};
  for (const [key, { title, isLogarithmic }] of Object.entries(MEASURES)) {
    const figuresOf = (name) => results.map((result) => result[name].map((round) => round[key]));
    const series = Object.fromEntries(names.map((name) => [name, figuresOf(name)]));
    plots[`connections-${key}`] = lineChart(title, series, { labels, axis: 'connections', isLogarithmic });
    const rows = names.map((name) => {
      const [, usual, , most] = series[name].map(median);
      return [name, ...series[name].map(cell), ratio(most, usual)];
    });
    parts.push(`![${title}, by the number of connections](plots/connections-${key}.svg)`);
    parts.push(table([title, ...labels, `${labels[3]} / ${labels[1]}`], rows));
  }
  return { markdown: parts.join('\n\n'), plots };
}

module.exports = { uses: NATIVE, run };
