const { spawn, spawnSync } = require('node:child_process');

// A function stands for a script that calls it.
const toArguments = (script, flags) => [...flags, '-e', typeof script === 'function' ? `(${script})()` : script];

/** Runs a script in a new gyre, and returns what spawnSync() does. */
function runScript(script, { flags = [], ...options } = {}) {
  return spawnSync(process.execPath, toArguments(script, flags), { encoding: 'utf8', timeout: 20_000, ...options });
}

/** Starts a script in a new gyre, and returns the ChildProcess. */
function startScript(script, { flags = [], ...options } = {}) {
  return spawn(process.execPath, toArguments(script, flags), { timeout: 20_000, ...options });
}

module.exports = { runScript, startScript };
