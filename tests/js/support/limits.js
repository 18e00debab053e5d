const { execFileSync, spawnSync } = require('node:child_process');

/** Changes a running process's soft limit: `resource` is as prlimit names it. */
function setLimit(pid, resource, value) {
  execFileSync('prlimit', [`--pid=${pid}`, `--${resource}=${value}:`]);
}

/** Runs a new gyre under a limit such as `fsize=100`, and returns what spawnSync() does. */
function runLimited(limit, args, options) {
  return spawnSync('prlimit', [`--${limit}`, '--core=0', process.execPath, ...args], {
    encoding: 'utf8',
    timeout: 60_000,
    ...options,
  });
}

module.exports = { runLimited, setLimit };
