const { spawn, spawnSync } = require('node:child_process');

// For a script that reads heapUsed after gc(). V8's compilers reserve whole pages on their threads, which count as used.
const EXACT_HEAP_FLAGS = ['--expose-gc', '--single-threaded'];

// A function stands for a script that calls it.
const toArguments = (script, flags) => [...flags, '-e', typeof script === 'function' ? `(${script})()` : script];

/** Runs a new gyre with these arguments, and returns what spawnSync() does. */
function runGyre(args, options = {}) {
  return spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 20_000, ...options });
}

/** The same for a script. */
function runScript(script, { flags = [], ...options } = {}) {
  return runGyre(toArguments(script, flags), options);
}

/** Starts a script in a new gyre, and returns the ChildProcess. */
function startScript(script, { flags = [], ...options } = {}) {
  return spawn(process.execPath, toArguments(script, flags), { timeout: 20_000, ...options });
}

module.exports = { EXACT_HEAP_FLAGS, runGyre, runScript, startScript };
