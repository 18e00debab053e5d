// An application that keeps a little of every request.

const { percentile } = require('../arrivals.js');
const { failures, milliseconds } = require('./trial.js');

function measure(results) {
  const [p99, lost] = [percentile(results, 0.99), failures(results)];
  const answered = results.filter(({ status }) => status === 200);
  const slowest = Math.max(...answered.map(({ latency }) => latency));
  const text = `${lost} of ${results.length} lost; p99 ${milliseconds(p99)}, slowest answer ${milliseconds(slowest)}`;
  return { p99, lost, text };
}

/** Only Node is beside gyre, since the other peers do not take its flag for the size of the heap. */
function compareLeaks(trial, heapFlags) {
  const nodes = trial.peers(2, ['node']).map((node) => ({ ...node, command: [...node.command, ...heapFlags] }));
  const traffic = { program: 'load-http', plan: trial.arrivals(256, () => '/leak/128') };
  return trial.compare([trial.gyre('--loops=2', ...heapFlags), ...nodes], traffic, {
    measure,
    goal: 'none lost, and p99 under 250 ms',
    isMet: ({ lost, p99 }) => lost === 0 && p99 < 250,
  });
}

module.exports = {
  leak: {
    title: '256 requests a second that wait 20 ms leak 32 MB a second, into heaps of 128 MB',
    seconds: 13,
    run: (trial) => compareLeaks(trial, ['--max-old-space-size=128']),
  },

  'leak-large': {
    title: 'the same, into heaps of the default size',
    seconds: 330,
    isOptional: true,
    run: (trial) => compareLeaks(trial, []),
  },
};
