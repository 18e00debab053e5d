// Starts caller.js for one group, with limits, and inside the fence if the group needs it.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { isSanitized } = require('../support/sanitizers.js');
const byHand = require('./targets.js');

// A process each, so that what one call sets for the whole process spoils few others.
const AREAS = [
  'crypto',
  'fs|zlib',
  'net|dgram|dns|tls|https?|http2',
  'process|os',
  'child_process|cluster|worker_threads',
];
const FENCED = [
  ...[...AREAS, `not ${AREAS.join('|')}`].map((names) => `modules: ${names}`),
  ...['network', 'tls', 'http', 'http2', 'crypto', 'files', 'threads', 'engine', 'web'].map((key) => `live: ${key}`),
];

// So that a huge size fails, and does not fill the machine's memory or disk. A sanitizer has its own limit.
const LIMITS = ['--core=0', '--fsize=10000000', ...(isSanitized ? [] : ['--data=1500000000'])];
const NAMESPACES = ['--map-root-user', '--net', '--ipc', '--mount', '--pid', '--kill-child'];

const canFence = () => spawnSync('unshare', [...NAMESPACES, '--mount-proc', 'true']).status === 0;

/** Returns what spawnSync() does, and the last line of the journal. */
function runGroup(at, group, { rounds, seed, first = 0, env, timeout }) {
  const shared = [path.join(__dirname, '../../..'), path.dirname(process.execPath)];
  const fence = ['unshare', ...NAMESPACES, 'sh', path.join(__dirname, 'fence.sh'), at('folder'), ...shared];
  const caller = [process.execPath, '--no-warnings', require.resolve('./caller.js'), group, rounds, seed, first];
  fs.mkdirSync(at('folder'));
  const journal = fs.openSync(at('journal'), 'w');
  const child = spawnSync('prlimit', [...LIMITS, ...(group in byHand ? [] : fence), ...caller].map(String), {
    cwd: at('folder'),
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'ignore', 'pipe', journal],
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout,
    killSignal: 'SIGKILL',
  });
  fs.closeSync(journal);
  return { ...child, last: fs.readFileSync(at('journal'), 'utf8').trim() };
}

module.exports = { BY_HAND: Object.keys(byHand), canFence, FENCED, runGroup };
