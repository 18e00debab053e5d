// The server's CPU time a request, for one section of workloads.js.

const { clientFor } = require('../clients.js');
const { barChart } = require('../report/plots.js');
const { interleave } = require('../rounds.js');
const { cell, median, ratio, table } = require('../table.js');
const workloads = require('../workloads.js');

const WARM_UP_ROUNDS = 3;
const HEADLINE = ['hello', 'express', 'fastify', 'api', 'file', 'proxy'];

async function measure(label, { entrants, rounds = 5, seconds }) {
  const workload = workloads[label];
  await using running = new AsyncDisposableStack();
  entrants.prepare(workload);
  const upstream = workload.hasUpstream ? running.use(await entrants.startUpstream()) : undefined;
  const names = [...entrants.runtimes, ...(workload.beside ?? []).filter((name) => entrants.has(name))];
  const servers = {};
  return await interleave(label, names, rounds, async (name, round) => {
    if (round === 0) {
      servers[name] = running.use(await entrants.start(name, workload, { upstream }));
      servers[name].load(workload, seconds * WARM_UP_ROUNDS);
    }
    await servers[name].check(workload);
    return servers[name].load(workload, seconds * (workload.stretch ?? 1)).cpuPerRequest;
  });
}

/** `results` has each entrant's figures, by workload. */
function tabulate(results, peers) {
  const columns = [...new Set(Object.values(results).flatMap(Object.keys))];
  const rivals = peers.length > 0 ? { [peers[0]]: [peers[0]], 'best peer': peers } : {};
  const ratioHeadings = Object.keys(rivals).map((rival) => `${rival} / gyre`);
  const rows = Object.entries(results).map(([name, figures]) => {
    const best = (names) => Math.min(...names.map((peer) => median(figures[peer]) ?? Infinity));
    const ratios = Object.values(rivals).map((names) => ratio(best(names), median(figures.gyre)));
    return [workloads[name].title, ...columns.map((column) => cell(figures[column])), ...ratios];
  });
  return table(['CPU µs a request: median (range)', ...columns, ...ratioHeadings], rows);
}

function headline(results, runtimes) {
  const groups = HEADLINE.filter((name) => name in results).map((name) => ({
    title: workloads[name].title.replaceAll('`', ''),
    values: Object.fromEntries(runtimes.map((runtime) => [runtime, median(results[name][runtime])])),
  }));
  return groups.length > 0 ? { headline: barChart("Server's CPU time a request, µs (shorter is better)", groups) } : {};
}

function requestSection(section) {
  const rows = Object.keys(workloads).filter((name) => workloads[name].section === section);
  const toolOf = (name) => clientFor(workloads[name]).tool;
  return {
    rows,
    uses: rows.flatMap((name) => [toolOf(name) ?? [], workloads[name].beside ?? []].flat()),
    async run(settings, picked) {
      const { entrants } = settings;
      const results = {};
      for (const name of picked) {
        if (!toolOf(name) || entrants.has(toolOf(name))) results[name] = await measure(name, settings);
      }
      return { markdown: tabulate(results, entrants.peers), plots: headline(results, entrants.runtimes) };
    },
  };
}

module.exports = { requestSection, tabulate };
