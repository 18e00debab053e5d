// More requests than the loop, or what it depends on, can serve.

const { programFile } = require('../entrants.js');
const { ALL_CORES, Server } = require('../server.js');
const { percent } = require('./trial.js');

const answeredWithin = (results, limit) =>
  results.filter(({ status, latency }) => [200, 503].includes(status) && latency <= limit).length / results.length;

/** Successes a second, of those that ended between two moments. */
function servedRate(results, from, to) {
  const isCounted = ({ status, at, latency }) => status === 200 && at + latency >= from && at + latency < to;
  return (results.filter(isCounted).length * 1000) / (to - from);
}

const SHEDS_WELL = {
  goal: '90% served, and 97% answered in time',
  isMet: ({ served, answered }) => served >= 0.9 && answered >= 0.97,
};

async function compareDependency(trial, entrants) {
  const capacity = 200;
  const command = [process.execPath, programFile('load-database')];
  const database = trial.running.use(await Server.start(command, {}, ALL_CORES));
  const plan = trial.arrivals(2 * capacity, () => '/query');
  function measure(results) {
    const timely = results.filter(({ latency }) => latency <= 1000);
    const [served, answered] = [servedRate(timely, 0, trial.seconds * 1000) / capacity, answeredWithin(results, 1000)];
    return {
      served,
      answered,
      text: `within 1 s, ${percent(served)} of capacity served and ${percent(answered)} answered`,
    };
  }
  const traffic = { program: 'load-http', plan, env: { BENCH_DATABASE: database.port } };
  return trial.compare(entrants, traffic, { measure, ...SHEDS_WELL });
}

function compareOverload(trial, protocol, peers) {
  const capacity = 50;
  const plan = trial.arrivals(2 * capacity, () => '/work');
  function measure(results) {
    const [served, answered] = [
      servedRate(results, 1000, trial.seconds * 1000) / capacity,
      answeredWithin(results, 250),
    ];
    return {
      served,
      answered,
      text: `${percent(served)} of capacity served; ${percent(answered)} answered within 250 ms`,
    };
  }
  const traffic = { program: 'load-fastify', plan, protocol, patience: 500 };
  return trial.compare([trial.gyre('--shed'), ...peers], traffic, { measure, ...SHEDS_WELL });
}

function scaling(loops) {
  const limit = loops * 100;
  function run(trial) {
    const plan = trial.arrivals(limit * 1.15, () => '/work');
    function measure(results) {
      const rate = servedRate(results, 1000, trial.seconds * 1000);
      return { rate, text: `${rate.toFixed(0)} a second, ${percent(rate / limit)} of the limit` };
    }
    const judging = { measure, goal: '95% of the limit', isMet: ({ rate }) => rate >= 0.95 * limit };
    const entrants = [trial.gyre(`--loops=${loops}`), ...trial.peers(loops)];
    return trial.compare(entrants, { program: 'load-http', plan, patience: 0 }, judging);
  }
  return {
    title: `10 ms of work and 50 ms of waiting, offered 15% over the limit of ${limit} a second`,
    seconds: 4,
    run,
  };
}

module.exports = {
  dependency: {
    title: 'a dependency that can take 200 requests a second is offered 400, and the loop is idle',
    seconds: 10,
    run: (trial) => compareDependency(trial, [trial.gyre('--shed'), ...trial.peers(1, ['node'])]),
  },

  'dependency-loops': {
    title: 'the same, with two processes that share the dependency',
    seconds: 10,
    run: (trial) => compareDependency(trial, [trial.gyre('--loops=2', '--shed'), ...trial.peers(2)]),
  },

  overload: {
    title: 'Fastify with a capacity of 50 a second, offered 100',
    seconds: 8,
    run(trial) {
      const guarded = trial
        .peers(1, ['node'])
        .map(({ command }) => ({ title: 'node, under-pressure at 100 ms', command, env: { BENCH_DELAY: 100 } }));
      return compareOverload(trial, 'http', [...trial.peers(1), ...guarded]);
    },
  },

  'overload-https': {
    title: 'the same over HTTPS',
    seconds: 8,
    run: (trial) => compareOverload(trial, 'https', trial.peers(1, ['node'])),
  },

  'overload-http2': {
    title: 'the same over HTTP/2',
    seconds: 8,
    run: (trial) => compareOverload(trial, 'http2', trial.peers(1, ['node'])),
  },

  'scale-1': scaling(1),
  'scale-2': scaling(2),
};
