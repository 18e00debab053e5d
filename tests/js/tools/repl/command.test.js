const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');
const { runGyre } = require('../../support/script.js');

test('-i reads a pipe, after -e, and outlives errors in callbacks', () => {
  const input = 'await new Promise((resolve) => setTimeout(() => resolve() + x.y.z))\n.exit\n"never"\n';
  const { stdout, status } = runGyre(['-i', '-e', 'var x = {}'], { input });
  assert.match(stdout, /^Welcome to gyre.*Uncaught TypeError: Cannot read .*'z'.*undefined\n> $/s);
  assert.equal(status, 0);
});

test('gyre alone on a terminal is a REPL, where Ctrl+C interrupts a loop', { timeout: 60_000 }, async (t) => {
  const at = makeFolder(t);
  const env = { PATH: process.env.PATH, HOME: at(), TERM: 'xterm', NO_COLOR: '1', GYRE: process.execPath };
  // util-linux's script gives it a terminal.
  const child = spawn('script', ['--quiet', '--return', '--command', 'exec "$GYRE"', '/dev/null'], { env });
  t.after(() => child.kill());
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  const type = (keys, expected) => {
    child.stdin.write(keys);
    return t.waitFor(() => assert.match(screen, expected), { timeout: 30_000, interval: 5 });
  };
  await type('', /> /);
  await type('let kept = 6; console.log("spin" + "ning"); for (;;);\r', /spinning/);
  await type('\x03', /interrupted by `SIGINT`.*> /s);
  await type('kep\t', /> .*kept$/);
  await type(' * 7\r', /42\r/);
  child.stdin.write('\x04');
  assert.deepEqual(await once(child, 'close'), [0, null]);
  assert.match(fs.readFileSync(at('.gyre_history'), 'utf8'), /^kept \* 7\nlet kept/);
  assert.equal(fs.statSync(at('.gyre_history')).mode & 0o777, 0o600);
});
