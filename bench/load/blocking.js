// Handlers that block their loop, and what that does to the other requests.

const services = require('../../tests/js/support/services.js');
const { percentile } = require('../arrivals.js');
const { failures, milliseconds } = require('./trial.js');

// gyre has this long to find out which route is slow.
const LEARNING_MS = 3000;

const timesLower = (times) => ({
  goal: `none failed, and p99 ${times} times lower than Node's`,
  isMet: (gyre, node) => node && gyre.failed === 0 && gyre.p99 * times <= node.p99,
});

function compareReports(trial, peers, traffic) {
  const customer = () => `/customers/${Math.ceil(trial.random() * 100_000)}`;
  const plan = trial.arrivals(300, () => customer() + (trial.random() < 0.01 ? '/report' : ''));
  function measure(results) {
    const { reports = [], others } = Object.groupBy(results, ({ path }) =>
      path.endsWith('/report') ? 'reports' : 'others',
    );
    const later = others.filter(({ at }) => at >= LEARNING_MS);
    const [p99, failed] = [percentile(later, 0.99), failures(results)];
    const parts = [
      `the others' p99 ${milliseconds(p99)} after the first ${LEARNING_MS / 1000} s`,
      `${milliseconds(percentile(others, 0.99))} in all`,
      `the reports' p50 ${milliseconds(percentile(reports, 0.5))}`,
    ];
    return { p99, failed, text: `${parts.join(', ')}; ${failed} of ${results.length} failed` };
  }
  const entrants = [trial.gyre('--loops=2'), ...peers];
  return trial.compare(entrants, { ...traffic, plan, patience: 3000 }, { measure, ...timesLower(8) });
}

function compareStalls(trial, protocol) {
  const plan = trial.arrivals(500, () => '/');
  for (let at = 1000; at < trial.seconds * 1000; at += 2000) plan.push({ at, path: '/compute/1000' });
  function measure(results) {
    const cheap = results.filter(({ path }) => path === '/');
    const [p50, p99, failed] = [percentile(cheap, 0.5), percentile(cheap, 0.99), failures(results)];
    const text = `cheap p50 ${milliseconds(p50)}, p99 ${milliseconds(p99)}; ${failed} of ${results.length} failed`;
    return { p99, failed, text };
  }
  const entrants = [trial.gyre('--loops=2'), ...trial.peers(2)];
  return trial.compare(entrants, { program: 'load-http', plan, protocol }, { measure, ...timesLower(50) });
}

module.exports = {
  reports: {
    title: '300 requests a second that wait 20 ms, of which one in a hundred then computes for 200 ms',
    seconds: 12,
    run: (trial) => compareReports(trial, trial.peers(2), { program: 'load-http' }),
  },

  'reports-express': {
    title: 'the same under Express, waiting for PostgreSQL',
    seconds: 12,
    async run(trial) {
      // The first of these stops the server, and the second removes its files.
      const cleanUps = [];
      trial.running.defer(async () => {
        for (const cleanUp of cleanUps) await cleanUp();
      });
      const env = await services.postgres({ after: (cleanUp) => cleanUps.push(cleanUp) });
      return compareReports(trial, trial.peers(2, ['node']), { program: 'load-express', env });
    },
  },

  stall: {
    title: '500 cheap requests a second, and every 2 s one that blocks for 1 s',
    seconds: 6,
    run: (trial) => compareStalls(trial, 'http'),
  },

  'stall-https': { title: 'the same over HTTPS', seconds: 6, run: (trial) => compareStalls(trial, 'https') },
};
