// Traffic with nothing wrong, in which gyre must stay out of the way.

const { percentile } = require('../arrivals.js');
const { programFile } = require('../entrants.js');
const { freePort, Server } = require('../server.js');
const { median } = require('../table.js');
const { failures, milliseconds, percent, verdict } = require('./trial.js');

const ALL_FLAGS = [
  '--shed',
  '--max-in-flight=1000',
  '--shed-spare=/health',
  '--slow-route=/reports/*',
  '--recycle-memory=1024',
  '--watchdog',
  '--watchdog-kill=10000',
];
const INTERVENTIONS = {
  moved: /^gyre_(takeovers|diversions)_total/,
  refused: /^gyre_sheds_total/,
  recycled: /^gyre_recycles_total/,
};

// Milliseconds of work, each as often as it is in a hundred requests.
const MIXED_HANDLERS = Object.entries({ 1: 70, 5: 15, 20: 10, 50: 3, 200: 2 }).flatMap(([ms, count]) =>
  Array(count).fill(Number(ms)),
);

function compareRefusals(trial, traffic, goal, isMet) {
  function measure(results) {
    const refused = results.filter(({ status }) => status === 503).length;
    const share = failures(results) / results.length;
    const counts = `${refused} of ${results.length} refused, and ${failures(results) - refused} failed`;
    return { share, text: `${counts}; p99 ${milliseconds(percentile(results, 0.99))}` };
  }
  const entrants = [trial.gyre('--shed'), ...trial.peers(1, ['node'])];
  return trial.compare(entrants, { program: 'load-http', ...traffic }, { measure, goal, isMet });
}

/** How many requests were moved or refused, and how many loops recycled, by gyre's own metrics. */
async function readInterventions(port) {
  const lines = (await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()).split('\n');
  const total = (name) => lines.reduce((sum, line) => sum + (name.test(line) ? Number(line.split(' ').at(-1)) : 0), 0);
  return Object.entries(INTERVENTIONS).map(([what, name]) => [what, total(name)]);
}

const describe = (interventions) => interventions.map(([what, count]) => `${count} ${what}`).join(', ');
const isNone = (interventions) => interventions.every(([, count]) => count === 0);

async function withAllFlags(trial, loops) {
  const port = await freePort();
  const { title, command } = trial.gyre(`--loops=${loops}`, ...ALL_FLAGS);
  return { title: `${title} --metrics=PORT`, command: [...command, `--metrics=${port}`], port };
}

module.exports = {
  steady: {
    title: 'each second, 100 requests that wait 1.5 s, 20 event streams of 4 s, and 20 long polls of up to 4 s',
    seconds: 8,
    run(trial) {
      const plan = [
        ...trial.arrivals(100, () => '/wait/1500'),
        ...trial.arrivals(20, () => '/events/4000'),
        ...trial.arrivals(20, () => `/poll?for=${Math.ceil(trial.random() * 4000)}`),
      ];
      return compareRefusals(trial, { plan, patience: 5000 }, 'none refused', ({ share }) => share === 0);
    },
  },

  'steady-mixed': {
    title: 'handlers that compute for 1 to 200 ms, at a quarter of capacity',
    seconds: 13,
    run(trial) {
      const capacity = (1000 * MIXED_HANDLERS.length) / MIXED_HANDLERS.reduce((sum, ms) => sum + ms);
      const pick = () => MIXED_HANDLERS[Math.floor(trial.random() * MIXED_HANDLERS.length)];
      const plan = trial.arrivals(capacity / 4, () => `/compute/${pick()}`);
      return compareRefusals(trial, { plan }, 'under 0.2% refused', ({ share }) => share < 0.002);
    },
  },

  calm: {
    title: '500 requests a second that wait 20 ms, with every flag',
    seconds: 5,
    async run(trial) {
      const entrant = await withAllFlags(trial, 2);
      const plan = trial.arrivals(500, () => `/customers/${Math.ceil(trial.random() * 100_000)}`);
      let interventions;
      const results = await trial.offer(entrant, { program: 'load-http', plan }, async () => {
        interventions = await readInterventions(entrant.port);
      });
      const text = `${describe(interventions)}; p99 ${milliseconds(percentile(results, 0.99))}`;
      const isMet = isNone(interventions) && failures(results) === 0;
      return [[entrant.title, text, verdict('nothing moved, refused or recycled', isMet)]];
    },
  },

  // Closed-loop, with wrk, as bench/run.js does it. The supervisor's and the sentinel's time counts.
  overhead: {
    title: 'hello world',
    seconds: 48,
    async run(trial) {
      const plain = { title: 'gyre', command: [process.execPath], costs: [] };
      const flagged = { ...(await withAllFlags(trial, 1)), costs: [] };
      const interventions = [];
      for (let round = 0; round * 3.2 < trial.seconds; round++) {
        // Two processes of one program differ by a few percent, so each round has new ones.
        for (const { command, costs, port } of round % 2 === 0 ? [plain, flagged] : [flagged, plain]) {
          await using server = await Server.start([...command, programFile('hello')]);
          server.load({}, 0.4);
          costs.push(server.load({}, 1.2).cpuPerRequest);
          if (port) interventions.push(await readInterventions(port));
        }
      }
      const worst = interventions.find((counts) => !isNone(counts)) ?? interventions[0];
      const ratio = median(flagged.costs.map((cost, round) => cost / plain.costs[round]));
      const cost = ({ costs }) => `${median(costs).toFixed(2)} µs of CPU a request`;
      const judged = verdict('at most 103%, and nothing moved, refused or recycled', ratio <= 1.03 && isNone(worst));
      return [
        [flagged.title, `${cost(flagged)}, ${percent(ratio)}; ${describe(worst)}`, judged],
        [plain.title, cost(plain), ''],
      ];
    },
  },
};
