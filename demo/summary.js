// What the clients saw in each run, side by side.

const { styleText } = require('node:util');
const { percentile } = require('../bench/arrivals.js');

const [LABEL, COLUMN] = [36, 18];

// A request counts for the first of these that it fits.
const OUTCOMES = {
  'served within 100 ms': ({ status, latency }) => status === 200 && latency <= 100,
  'served in 100 ms to 1 s': ({ status, latency }) => status === 200 && latency <= 1000,
  'told to try again (503) within 1 s': ({ status, latency }) => status === 503 && latency <= 1000,
  failed: ({ status, hasFailed }) => hasFailed || ![0, 200, 503].includes(status),
  'kept waiting for more than 1 s': () => true,
};
const outcomeOf = (result) => Object.keys(OUTCOMES).find((name) => OUTCOMES[name](result));

const line = (label, cells) => label.padEnd(LABEL + 2) + cells.map((cell) => cell.padStart(COLUMN)).join('');

function describe(trouble, runs) {
  const seen = runs.map((results) => results.filter((result) => result.trouble === trouble));
  const lines = [`${styleText('bold', trouble.title)}: ${trouble.detail}`];
  for (const name of Object.keys(OUTCOMES)) {
    const counts = seen.map((results) => results.filter((result) => outcomeOf(result) === name).length);
    const cells = counts.map((count) => `${count} ${`${((100 * count) / seen[0].length).toFixed(1)}%`.padStart(7)}`);
    if (counts.some(Boolean)) lines.push(line(`  ${name}`, cells));
  }
  const slowest = seen.map((results) => percentile(results, 0.99));
  // That is how long offer() waits for the last answers.
  const cells = slowest.map((latency) => (Number.isFinite(latency) ? `${latency.toFixed(0)} ms` : 'over 1.5 s'));
  return [...lines, line('  99% had their answer within', cells)].join('\n');
}

/** `runs` has the results of offer() by the name of their column. */
function summarise(troubles, runs) {
  const heading = styleText('bold', line('What the clients saw', Object.keys(runs)));
  return [heading, ...troubles.map((trouble) => describe(trouble, Object.values(runs)))].join('\n\n');
}

module.exports = { summarise };
