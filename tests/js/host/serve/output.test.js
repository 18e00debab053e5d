const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');
const { runScript, startScript } = require('../../support/script.js');
const { App, until } = require('../../support/serving.js');

/** Runs a shell command in which "$GYRE" -e "$SCRIPT" is gyre with a script. */
function shell(command, script, cwd) {
  const env = { PATH: process.env.PATH, TERM: 'xterm-256color', GYRE: process.execPath, SCRIPT: `(${script})()` };
  return spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8', maxBuffer: 1e8, timeout: 60_000 }).stdout;
}

// Once both loops are running, each writes lines of up to 200 KB, in pieces, and through each interface.
function writeInPieces() {
  const fs = require('node:fs');
  const letter = 'ab'[process.env.NODE_APP_INSTANCE];
  const server = require('node:net').createServer().listen(0, '127.0.0.1');
  fs.writeFileSync(letter, '');
  let round = 0;
  const timer = setInterval(() => {
    if (!fs.existsSync('a') || !fs.existsSync('b')) return;
    if (round > 0) process.stdout.write(`${letter}>\n`);
    if (++round > 20) return clearInterval(timer, server.close());
    console.log(`<${round} ${letter.repeat(round * 10_000)}>`);
    fs.writeSync(1, `<${round} ${letter.repeat(round)}`);
  }, 1);
}

const PLACES = {
  'a socket': '"$GYRE" --loops=2 -e "$SCRIPT"',
  'a slow pipe': '"$GYRE" --loops=2 -e "$SCRIPT" 2>&1 | (sleep 0.5; cat)',
  'a file': '"$GYRE" --loops=2 -e "$SCRIPT" >log; cat log',
  'a terminal': `script -qec '"$GYRE" --loops=2 -e "$SCRIPT"' /dev/null | tr -d '\\r'`,
};
for (const [place, command] of Object.entries(PLACES)) {
  test(`lines stay whole and in order on ${place}`, (t) => {
    const lines = shell(command, writeInPieces, makeFolder(t)()).trimEnd().split('\n');
    assert.equal(lines.length, 80);
    for (const letter of 'ab') {
      const expected = Array.from({ length: 20 }, (_, index) => index + 1).flatMap((round) =>
        [round * 10_000, round + 1].map((length) => `<${round} ${letter.repeat(length)}>`),
      );
      assert(lines.filter((line) => line.includes(letter)).join() === expected.join());
    }
  });
}

test('a terminal is still one, with its colours and its width', () => {
  const script = () => console.log(process.stdout.isTTY && process.stderr.isTTY, process.stdout.columns);
  const output = shell(`script -qec 'stty cols 99; "$GYRE" --loops=1 -e "$SCRIPT"' /dev/null`, script);
  assert.equal(output, '\x1b[33mtrue\x1b[39m \x1b[33m99\x1b[39m\r\n');
});

test('all that a loop wrote arrives, however it ends, and before the report of its end', () => {
  for (const ending of ['process.exit(3)', 'process.kill(process.pid, 9)', 'throw "thrown"']) {
    const script = `() => { for (let i = 0; i < 20_000; i++) console.log(String(i).padEnd(600));
      process.stdout.write('unfinished'); ${ending} }`;
    const lines = shell('"$GYRE" --loops=1 -e "$SCRIPT" 2>&1 | (sleep 0.3; cat)', script).trimEnd().split('\n');
    assert(
      lines.slice(0, 20_000).every((line, index) => line === String(index).padEnd(600)),
      ending,
    );
    assert.match(lines[20_000], /^unfinished/);
    assert.match(lines.slice(20_001).join('\n'), /^gyre: the application did not start/m);
  }
});

test("with one loop, a prompt does not wait for its line's end", async (t) => {
  const child = startScript('process.stdout.write("> "); setInterval(() => {}, 1000)', { flags: ['--loops=1'] });
  t.after(() => child.kill('SIGKILL'));
  assert.equal(String(await once(child.stdout, 'data')), '> ');
});

// Writes 12 MB at each start, crashes at the first, and notes its pid at the second.
function floodAndCrash() {
  const fs = require('node:fs');
  require('node:net').createServer().listen(0, '127.0.0.1');
  for (let i = 0; i < 12_000; i++) console.log('x'.repeat(999));
  if (fs.existsSync('crashed')) return fs.writeFileSync('restarted', '');
  fs.writeFileSync('crashed', '');
  setTimeout(() => process.exit(1), 200);
}

async function stall(t, flags, env) {
  const at = makeFolder(t);
  const options = { flags: ['--loops=1', ...flags], cwd: at(), env: { ...process.env, TMPDIR: at(env ?? '') } };
  const child = startScript(floodAndCrash, options);
  t.after(() => child.kill('SIGKILL'));
  await until(() => fs.existsSync(at('restarted')));
  child.kill();
  return child;
}

test('a stalled reader holds up no restart, and misses nothing when it reads again', async (t) => {
  const child = await stall(t, []);
  assert((await text(child.stdout)) === `${'x'.repeat(999)}\n`.repeat(24_000));
});

test('with no room on disk, whole lines are dropped and counted', async (t) => {
  const child = await stall(t, [], 'missing');
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr)]);
  const dropped = Number(/gyre: (\d+) lines of output were dropped/.exec(errors)[1]);
  assert(output === `${'x'.repeat(999)}\n`.repeat(24_000 - dropped));
});

test('a reader that never reads again does not keep gyre from exiting', async (t) => {
  const child = await stall(t, ['--drain=1']);
  const errors = text(child.stderr);
  assert.deepEqual(await once(child, 'exit'), [0, null]);
  assert.match(await errors, /the reader of the output has stalled/);
});

test('--log-format=json makes each report one object on one line', async (t) => {
  const app = await App.start(t, ['--loops=1', '--watchdog=50', '--log-format=json']);
  const blocking = app.get('/hostile?until=go');
  await app.logged(/"event":"stall".*app\.js/);
  app.write('go');
  const { pid } = await blocking;
  process.kill(pid, 'SIGKILL');
  await app.logged(/"event":"loop-ended".*\n/);
  const reports = app.log.split('\n').slice(0, -1).map(JSON.parse);
  const stalled = reports.findLast(({ event, msg }) => event === 'stall' && msg.includes('/hostile'));
  assert.deepEqual([stalled.name, stalled.level, stalled.loop, stalled.pid], ['gyre', 'warn', 0, pid]);
  assert.match(stalled.msg, /in GET \/hostile\n[\s\S]*<img src=x>\\x1b\[31m"/);
  const ended = reports.find(({ event }) => event === 'loop-ended');
  assert.deepEqual(
    [ended.level, ended.loop, ended.pid, new Date(ended.time).toISOString()],
    ['error', 0, pid, ended.time],
  );
  assert.match(runScript('0', { flags: ['--log-format=xml'] }).stderr, /--log-format must be text or json/);
});
