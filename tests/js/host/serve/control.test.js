const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { control, scrape } = require('../../support/control.js');
const { makeFolder } = require('../../support/folder.js');
const { runGyre } = require('../../support/script.js');
const { App, until } = require('../../support/serving.js');

const pids = async (app) => (await app.loops()).map(({ pid }) => pid);

function socketOf(app) {
  const pattern = new RegExp(`@(gyre/\\d+/${app.child.pid}/.*)`);
  return `\0${pattern.exec(fs.readFileSync('/proc/net/unix', 'utf8'))[1]}`;
}

describe('--control', { concurrency: 3 }, () => {
  test('reload waits for the new code, and fails with its error', async (t) => {
    const app = await App.start(t, ['--loops=2']);
    app.write('version', 'broken');
    const failed = await control(app, 'reload');
    assert.equal(failed.status, 1);
    assert.match(failed.stderr, /Error: this version cannot start\n +at /);
    assert.equal((await app.get('/')).version, 'one');

    app.write('version', 'two');
    assert.deepEqual(await control(app, 'reload'), { status: 0, stdout: 'Reloaded.\n', stderr: '' });
    assert.equal((await app.get('/')).version, 'two');
    const metrics = await scrape(app);
    assert.deepEqual([metrics.gyre_reloads_total, metrics.gyre_failed_reloads_total], [1, 1]);
    assert.match(
      (await control(app, 'status')).stdout,
      /^LOOP .*\n0 .* serving .*\n1 .*\n\nLatest events:\n.*reloaded/,
    );
  });

  test('scale and restart lose no request, and totals do not fall', async (t) => {
    const app = await App.start(t, ['--loops=1']);
    const traffic = await app.startTraffic({ count: 4 });
    assert.equal((await control(app, 'scale', '2')).stdout, 'Scaled to 2 loops.\n');
    const before = await pids(app);
    assert.equal((await control(app, 'restart', '0')).stdout, 'Restarted loop 0.\n');
    const after = JSON.parse((await control(app, 'status', '--json')).stdout).loops.map(({ pid }) => pid);
    assert.deepEqual([after.length, after[0] === before[0], after[1] === before[1]], [2, false, true]);
    // The new loop gets either the traffic's connections or, as the one with fewer, a new one.
    await until(async () => (await app.get('/')) && (await app.loops())[1].requests > 0);

    const counted = (await scrape(app)).gyre_request_duration_seconds_count;
    assert.equal((await control(app, 'scale', '1')).status, 0);
    assert.deepEqual(await pids(app), [after[0]]);
    await traffic.stop();
    assert.deepEqual(traffic.failures, []);
    assert((await scrape(app)).gyre_request_duration_seconds_count >= counted);
    for (const verb of ['restart', 'profile']) {
      const { status, stderr } = await control(app, verb, '1');
      assert.deepEqual([status, /loop 1/.test(stderr)], [1, true], stderr);
    }
  });

  test('profile records an idle loop and a blocked one, and reports one that ends', async (t) => {
    const app = await App.start(t, ['--loops=1']);
    const idle = await control(app, 'profile', '0', '0.1');
    const [, file] = /\(idle\)[\s\S]*\nWrote (loop-0\.\d+\.cpuprofile)\n$/.exec(idle.stdout);
    assert(JSON.parse(fs.readFileSync(app.at(file))).samples.length > 0);

    app.get('/spin').catch(() => {});
    const [{ pid }] = await app.said('spinning');
    const blocked = await control(app, 'profile', '0', '0.3', '--output', 'my profile');
    assert.match(blocked.stdout, /^ +SELF +FUNCTION\n.*% {2}crunch \(.*app\.js:\d+\)\n/);
    const { nodes } = JSON.parse(fs.readFileSync(app.at('my profile')));
    assert(nodes.some(({ callFrame }) => callFrame.functionName === 'handle'));

    const threads = () => fs.readdirSync(`/proc/${pid}/task`).length;
    const before = threads();
    const cut = control(app, 'profile', '0', '60');
    await until(() => threads() > before);
    process.kill(pid, 'SIGKILL');
    assert.match((await cut).stderr, /the loop ended before its profile did/);
  });

  test('a stopped server is reported, and not waited for', async (t) => {
    const app = await App.start(t, ['--loops=1']);
    app.child.kill('SIGSTOP');
    const { status, stderr } = await control(app, 'status').finally(() => app.child.kill('SIGCONT'));
    assert.deepEqual([status, stderr.includes(`kill -CONT ${app.child.pid}`)], [1, true], stderr);
    assert.equal((await control(app, 'status')).status, 0);
  });

  test('the socket refuses bad commands, and every user but its owner', async (t) => {
    const app = await App.start(t, ['--loops=1']);
    const path = socketOf(app);
    const send = (bytes) => text(net.connect(path).end(bytes));
    assert.match(await send('scale 0\n'), /^failed \d+\nscale takes a count of loops/);
    assert.match(await send('x'.repeat(1000)), /^failed \d+\nthe command is too long$/);
    assert.equal(await send('reload'), '');
    assert.match(await send('status\n'), /^ok \d+\nLOOP /);

    await t.test('another user', { skip: process.getuid() !== 0 && 'needs root' }, () => {
      const script = `const socket = new (require('net').Socket)(); process.setuid(65534);
        socket.connect(${JSON.stringify(path)}, () => console.log('connected')).on('error', () => {});
        socket.on('data', () => console.log('answered')).write('status\\n')`;
      assert.equal(runGyre(['-e', script]).stdout, 'connected\n');
    });
  });
});

test('a mistake in a command is explained, and its words are still good names for scripts', (t) => {
  const mistakes = [
    ['', /needs a command/],
    ['relaod', /no command 'relaod'/],
    ['reload now', /takes nothing more\. Got: now/],
    ['scale 129', /from 1 to 128/],
    ['restart', /the number of a loop/],
    ['profile 0 301', /from 0\.1 to 300/],
    ['status --output=x', /only profile/],
    ['reload --server=', /needs a value/],
  ];
  for (const [words, message] of mistakes) {
    const { status, stderr } = runGyre(['--control', '--server=none-such', ...words.split(' ').filter(Boolean)]);
    assert.deepEqual([status, message.test(stderr), stderr.includes('Usage:')], [9, true, true], stderr);
  }
  assert.match(runGyre(['--name=12', '-e', '0']).stderr, /--name must be/);
  const at = makeFolder(t, { reload: 'console.log(process.argv.slice(2).join())' });
  assert.equal(runGyre(['reload', '--control'], { cwd: at() }).stdout, '--control\n');
});

// In a network namespace, which hides the control sockets of all other servers.
const hasNamespaces = spawnSync('unshare', ['-rn', 'true']).status === 0;
test('the only server needs no name, and one of several does', { skip: !hasNamespaces && 'needs namespaces' }, () => {
  const script = `
    ask() { "$0" --control "$@" 2>&1; echo "status $?"; }
    serve() { "$0" "$1" -e 'setTimeout(() => {}, 60_000)' >/dev/null 2>&1 & pids="$pids $!"
      until "$0" --control status --server=$! >/dev/null 2>&1; do sleep 0.02; done; }
    ask status; serve --loops=1; ask status; serve --name=api; ask status; ask status --server=api; ask list
    kill $pids; wait; ask list`;
  const output = execFileSync('unshare', ['-rn', 'sh', '-c', script, process.execPath], { timeout: 60_000 });
  const [none, one, several, named, listed, ended] = String(output).split(/(?<=^status \d\n)/m);
  assert.match(none, /no server that you can control is running.*\nstatus 1/);
  assert.match(one, /^LOOP .*\n0 .*\nstatus 0/);
  assert.match(several, /several servers.*\nPID .*\n\d+ +- .*--loops=1 .*\n\d+ +api .*\nstatus 1/);
  assert.match(named, /^LOOP .*\n0 .*\nstatus 0/);
  assert.match(listed, /^PID .*\n.*\n.*\nstatus 0/);
  assert.match(ended, /^PID .*\nstatus 0/);
});
