// One run of one scenario: it starts each server in turn, offers it the same traffic, and judges gyre's result.

const { setTimeout: sleep } = require('node:timers/promises');
const { offer, poisson, seededRandom } = require('../arrivals.js');
const { PEERS, programFile } = require('../entrants.js');
const { ALL_CORES, freePort, Server } = require('../server.js');

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const milliseconds = (latency) => (Number.isFinite(latency) ? `${latency.toFixed(1)} ms` : 'no answer');

/** `isMet` is undefined for a goal that is a ratio to Node, when Node did not run. */
function verdict(goal, isMet) {
  if (isMet === undefined) return `${goal}: not judged without Node`;
  return `${goal}: ${isMet ? 'met' : '**missed**'}`;
}

class Trial {
  /** What the scenario has started beside the servers. It ends with the trial. */
  running = new AsyncDisposableStack();

  constructor({ peers, seconds, seed, flags, folder }) {
    Object.assign(this, { peerCommands: peers, seconds, flags, folder, random: seededRandom(seed) });
  }

  // An entrant has a `title`, a `command`, and may have more variables in `env`.

  gyre(...flags) {
    const all = [...flags, ...this.flags];
    return { title: ['gyre', ...all].join(' '), command: [process.execPath, ...all] };
  }

  /** Those of the named peers that are here, each under `node:cluster` if it is to use several processes. */
  peers(processes, names = PEERS) {
    return names
      .filter((name) => name in this.peerCommands)
      .map((name) => ({
        name,
        title: processes > 1 ? `${name}, cluster` : name,
        command: this.peerCommands[name],
        env: processes > 1 ? { BENCH_WORKERS: processes } : {},
      }));
  }

  /** Random arrivals for the whole trial. `pathOf` is called for each. */
  arrivals(perSecond, pathOf) {
    return poisson(perSecond, this.seconds, this.random).map((at) => ({ at, path: pathOf() }));
  }

  /** Returns what the clients of one entrant saw. `afterwards` is awaited while the server still runs. */
  async offer({ command, env }, { program, plan, protocol = 'http', patience, env: shared }, afterwards) {
    const variables = { BENCH_PORT: await freePort(), BENCH_PROTOCOL: protocol, BENCH_FOLDER: this.folder };
    const file = programFile(program);
    await using server = await Server.start([...command, file], { ...variables, ...shared, ...env }, ALL_CORES);
    await sleep(700); // For its other processes.
    const results = await offer(server.port, plan, { protocol, patience });
    await afterwards?.();
    return results;
  }

  /**
   * Returns a row for each entrant, of which gyre is the first. `measure(results)` gives figures, with their `text`,
   * and `isMet(gyre, node)` judges them.
   */
  async compare(entrants, traffic, { measure, goal, isMet }) {
    const figures = [];
    for (const entrant of entrants) {
      figures.push(measure(await this.offer(entrant, traffic)));
      console.error(`  ${entrant.title}: ${figures.at(-1).text}`);
    }
    const node = figures[entrants.findIndex(({ name }) => name === 'node')];
    const judged = verdict(goal, isMet(figures[0], node));
    return entrants.map(({ title }, index) => [title, figures[index].text, index === 0 ? judged : '']);
  }

  [Symbol.asyncDispose]() {
    return this.running.disposeAsync();
  }
}

const failures = (results) => results.filter(({ status }) => status !== 200).length;

module.exports = { failures, milliseconds, percent, verdict, Trial };
