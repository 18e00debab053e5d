// gyre as the first process of a namespace of pids, as it is in a container.

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { describe, test } = require('node:test');
const { makeFolder } = require('../support/folder.js');
const { lineReader } = require('../support/lines.js');

const NAMESPACES = ['--map-root-user', '--pid', '--fork', '--kill-child', '--mount-proc'];
const skip = spawnSync('unshare', [...NAMESPACES, 'true']).status !== 0 && 'needs user namespaces';

/** Waits for the script's first line. `signal` sends one to process 1 from outside, as a container engine does. */
async function start(t, script, flags = [], wrapper = []) {
  const at = makeFolder(t, { 'app.js': `(${script})()` });
  const command = [...NAMESPACES, ...wrapper, process.execPath, ...flags, at('app.js')];
  const child = spawn('unshare', command, { stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  const status = once(child, 'exit').then(([code]) => code);
  const nextLine = lineReader(child.stdout);
  const signal = (name) =>
    process.kill(Number(fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8')), name);
  return { first: await nextLine(), nextLine, signal, status };
}

function idle() {
  console.log('ready');
  setInterval(() => {}, 1000);
}

async function makeOrphans() {
  const { execSync, spawn } = require('node:child_process');
  const { existsSync } = require('node:fs');
  const { once } = require('node:events');
  const orphans = String(execSync('for i in 1 2 3 4 5; do sleep 1000 >/dev/null 2>&1 & echo $!; done')).match(/\d+/g);
  const own = Array.from({ length: 20 }, (_, status) => once(spawn('sh', ['-c', `true & exit ${status}`]), 'exit'));
  for (const pid of orphans) process.kill(Number(pid));
  const statuses = (await Promise.all(own)).map(([status]) => status);
  while (orphans.some((pid) => existsSync(`/proc/${pid}`))) await new Promise((resolve) => setTimeout(resolve, 5));
  console.log(statuses.join());
  require('node:net').createServer().listen(0, '127.0.0.1');
}

function serve() {
  const server = require('node:http').createServer((request, response) => {
    response.flushHeaders();
    request.pipe(response);
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
  process.on('SIGTERM', () => {
    console.log('draining');
    server.close();
  });
}

describe('as process 1', { skip }, () => {
  for (const flags of [[], ['--loops=1']]) {
    test(`${['gyre', ...flags].join(' ')} reaps orphans, and leaves child_process its own statuses`, async (t) => {
      const { first } = await start(t, makeOrphans, flags);
      assert.equal(first, Array.from({ length: 20 }, (_, status) => status).join());
    });

    test(`${['gyre', ...flags].join(' ')} answers the request in flight at SIGTERM, and exits with 0`, async (t) => {
      const { first, nextLine, signal, status } = await start(
        t,
        serve,
        flags.length > 0 ? [...flags, '--drain=60'] : [],
      );
      const request = http.request({ host: '127.0.0.1', port: first, method: 'POST', agent: false });
      request.flushHeaders();
      const [response] = await once(request, 'response');
      signal('SIGTERM');
      // A loop runs the application's handler only after the request.
      if (flags.length === 0) assert.equal(await nextLine(), 'draining');
      request.end('whole');
      assert.equal(String(await response.toArray()), 'whole');
      assert.equal(await status, 0);
    });
  }

  for (const [name, expected] of Object.entries({ SIGTERM: 143, SIGINT: 130, SIGUSR2: 140 })) {
    test(`${name} ends a script that has no handler for it`, async (t) => {
      const { signal, status } = await start(t, idle);
      signal(name);
      assert.equal(await status, expected);
    });
  }

  test("the script's status is the container's, even if SIGCHLD came ignored", async (t) => {
    const { status } = await start(t, () => process.exit(7), [], ['env', '--ignore-signal=CHLD']);
    assert.equal(await status, 7);
  });

  test('a signal that the script sends itself ends it', async (t) => {
    const { status } = await start(t, () => process.kill(process.pid, 'SIGKILL'));
    assert.equal(await status, 137);
  });

  test('it holds none of the descriptors that the script may want to close', async (t) => {
    const { first } = await start(t, async () => {
      const count = () => require('node:fs').readdirSync('/proc/1/fd').length;
      while (count() > 0) await new Promise((resolve) => setTimeout(resolve, 5));
      console.log(process.ppid, count());
    });
    assert.equal(first, '1 0');
  });

  test('activated sockets are for the process that runs the script', async (t) => {
    const script = () => console.log(process.env.LISTEN_PID === String(process.pid));
    assert.equal((await start(t, script, [], ['env', 'LISTEN_PID=1'])).first, 'true');
  });
});
