const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { runScript, startScript } = require('../../support/script');

// child_process gives a child sockets; a shell gives it real pipes.
const shell = (command, SCRIPT) =>
  execSync(command, { encoding: 'utf8', maxBuffer: 1e8, env: { ...process.env, GYRE: process.execPath, SCRIPT } });

test('exit and a crash first deliver what was written', () => {
  const expected = Array.from({ length: 3000 }, (_, i) => `${String(i).padEnd(500)}\n`).join('');
  for (const ending of ['process.exit()', 'throw 1']) {
    const script = `for (let i = 0; i < 3000; i++) console.log(String(i).padEnd(500)); ${ending}`;
    assert.ok(shell('"$GYRE" -e "$SCRIPT" 2>/dev/null | (sleep 0.2; cat)', script) === expected, ending);
    assert.ok(runScript(script, { maxBuffer: 1e8 }).stdout === expected, ending);
  }
});

test('pipes that other processes share stay blocking', () => {
  const script = `process.stdin; process.stdout.write('');
    for (const fd of [0, 1]) {
      const flags = /flags:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/fdinfo/' + fd, 'utf8'))[1];
      console.log(parseInt(flags, 8) & require('fs').constants.O_NONBLOCK);
    }`;
  assert.equal(shell('echo | "$GYRE" -e "$SCRIPT" | cat', script), '0\n0\n');
});

test('stdin reads a pipe, a socket and a device', () => {
  const script = 'process.stdin.pipe(process.stdout)';
  assert.equal(shell('echo é | "$GYRE" -e "$SCRIPT"', script), 'é\n');
  assert.equal(runScript(script, { input: 'é' }).stdout, 'é');
  assert.equal(shell('"$GYRE" -e "$SCRIPT" < /dev/null', script), '');
});

test('a paused stdin lets the process end', async () => {
  const child = startScript('process.stdin.once("data", () => process.stdin.pause())');
  child.stdin.write('x');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('a reader that is gone gives EPIPE, which the console ignores', async () => {
  const child = startScript(() => {
    process.stdin.resume().on('end', () => {
      console.log('lost');
      setTimeout(() => process.stdout.on('error', (error) => console.error(error.code)).write('lost'));
    });
  });
  await once(child.stdout.destroy(), 'close');
  child.stdin.end();
  assert.equal(await text(child.stderr), 'EPIPE\n');
});

test('the console follows a stdout that a script has patched', () => {
  const child = runScript(() => {
    console.log('before');
    process.stdout.write = (line) => process.stderr.write(line);
    console.log('after');
  });
  assert.deepEqual([child.stdout, child.stderr], ['before\n', 'after\n']);
});

test('a terminal has a size, and raw mode does not outlive the process', () => {
  for (const ending of ['process.exit()', 'process.kill(process.pid)']) {
    const script = `process.stdin.setRawMode(true);
      console.log(process.stdout.isTTY + ' ' + process.stdout.getWindowSize());
      require('child_process').execSync('stty -a', { stdio: 'inherit' }); ${ending}`;
    const shown = shell(`script -qec 'stty cols 91 rows 17; "$GYRE" -e "$SCRIPT"; stty -a' /dev/null`, script);
    assert.match(shown, /true 91,17/);
    assert.deepEqual(shown.match(/-?icanon/g), ['-icanon', 'icanon']);
  }
});
