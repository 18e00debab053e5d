const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { lineReader } = require('./lines');

/** Starts a gyre that watches files, in a folder from makeFolder(). */
function startWatching(t, at, args, options = {}) {
  const child = spawn(process.execPath, args, { cwd: at(), timeout: 30_000, ...options });
  const exited = once(child, 'exit');
  t.after(() => child.kill());
  child.stderr.resume();
  const nextLine = lineReader(child.stdout);
  /** Returns the lines up to and with the first that matches. */
  async function until(pattern) {
    const lines = [];
    do lines.push(await nextLine());
    while (lines.at(-1) !== undefined && !pattern.test(lines.at(-1)));
    assert.notEqual(lines.at(-1), undefined, `no ${pattern} in:\n${lines.join('\n')}`);
    return lines;
  }
  return { child, exited, until };
}

module.exports = { startWatching };
