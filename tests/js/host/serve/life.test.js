// A loop's life: starting, reloading, crashing and draining.

const assert = require('node:assert/strict');
const { execFile, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { issue } = require('../../support/certificates.js');
const { makeFolder } = require('../../support/folder.js');
const { freePort } = require('../../support/services.js');
const { isRunning, until } = require('../../support/serving.js');
const { Line, ask, distinct, supervise } = require('../../support/supervised.js');

const HANGS = 'say("hanging"); setInterval(() => {}, 1000)';

describe('starting', { concurrency: true }, () => {
  test('each loop knows its index, and its replacement has the same', async (t) => {
    const env = { ...process.env, NODE_APP_INSTANCE: '9' };
    const app = supervise(t, ['--loops=2'], 'say("index", process.env.NODE_APP_INSTANCE); serve("a")', () => ({ env }));
    await app.said('a', 2);
    process.kill(app.events('index')[1].pid, 'SIGKILL');
    assert.deepEqual(
      (await app.said('index', 3)).map(({ value }) => value),
      ['0', '1', '1'],
    );
  });

  test('with --wait-ready, a loop that listens gets no connection and no sibling until it says so', async (t) => {
    const source = (name) => `serve("${name}"); when("${name}", () => process.send("ready", () => say("sent")))`;
    const app = supervise(t, ['--loops=2', '--wait-ready'], source('one'));
    const [{ value: port }] = await app.said('one');
    const early = ask(port);
    assert.equal(await Promise.race([early, sleep(300, 'waits')]), 'waits');
    assert.equal(app.events('one').length, 1);
    app.touch('one');
    assert.equal(await early, 'one');
    await app.said('sent', 2);

    app.reload(source('two'));
    await app.said('two');
    for (let count = 0; count < 20; count++) assert.equal(await ask(port), 'one');
    app.touch('two');
    await app.logged(/reloaded/);
    assert.equal(await ask(port), 'two');
  });

  test('a program with no port starts its other loops when it sends ready', async (t) => {
    const app = supervise(t, ['--loops=3', '--wait-ready'], `process.send("ready"); ${HANGS}`);
    assert.equal(distinct(await app.said('hanging', 3), 'pid').length, 3);
  });

  test('with --wait-ready, the process is connected until it disconnects, as under PM2', async (t) => {
    const source = `if (process.connected) process.send("ready");
      process.on("disconnect", () => say("connected", process.connected)).disconnect(); ${HANGS}`;
    const app = supervise(t, ['--loops=2', '--wait-ready'], source);
    assert.deepEqual(distinct(await app.said('connected', 2)), [false]);
  });

  for (const [what, source] of [
    [
      'in a worker thread',
      'new (require("worker_threads").Worker)(`require("net").createServer().listen(0)`, { eval: true })',
    ],
    ['on UDP', 'require("dgram").createSocket({ type: "udp4", reusePort: true }).bind(PORT, "127.0.0.1")'],
  ]) {
    test(`a server ${what} ends the start too`, async (t) => {
      const port = await freePort();
      const app = supervise(t, ['--loops=2', '--start-timeout=600'], `say("ran"); ${source.replace('PORT', port)}`);
      assert.equal(distinct(await app.said('ran', 2), 'pid').length, 2);
    });
  }

  test('a port that is opened only to see whether it is free does not end the start', async (t) => {
    const source = 'const probe = serve("probe").on("listening", () => probe.close()); when("go", () => serve("a"))';
    const app = supervise(t, ['--loops=2'], source);
    await app.said('probe');
    await sleep(300);
    assert.equal(app.events('probe').length, 1);
    app.touch('go');
    await app.said('a', 2);
  });

  test('--start-timeout ends a first start that hangs', async (t) => {
    const app = supervise(t, ['--start-timeout=0.2'], HANGS);
    assert.deepEqual(await app.ended, [1, null]);
    assert.match(app.output.stderr, /did not start: loop 0 \(pid \d+\) did not listen within 0.2 s/);
  });

  for (const kind of ['port', 'abstract socket']) {
    test(`a loop that is starting at SIGTERM does not fail on the ${kind} that another is draining`, async (t) => {
      const port = await freePort();
      const where = kind === 'port' ? { port, host: '127.0.0.1' } : { path: `\0gyre-late-${port}` };
      const source = `
        if (process.env.NODE_APP_INSTANCE === '1') blockUntil('listen');
        const server = require('net').createServer((socket) => socket.end(blockUntil('go')));
        server.listen(${JSON.stringify(where)}, () => say('listening'));
        process.on('exit', () => say('exit'));`;
      const app = supervise(t, ['--loops=2'], source);
      await app.said('blocked');
      const answer = ask(where.path ?? port);
      await app.said('blocked', 2);
      app.child.kill('SIGTERM');
      await sleep(200);
      app.touch('listen');
      await until(() => app.events('listening').length > 1 || app.events('exit').length > 0);
      app.touch('go');
      assert.deepEqual([await answer, await app.ended, app.output.stderr], ['', [0, null], '']);
    });
  }

  test('--start-timeout ends a reload and a restart that hang', async (t) => {
    const app = supervise(t, ['--start-timeout=4'], 'serve("one")');
    const [{ value: port, pid }] = await app.said('one');
    await ask(port);
    app.reload(HANGS);
    await app.said('hanging');
    process.kill(pid, 'SIGKILL');
    await app.said('hanging', 2);
    app.deploy('serve("two")');
    assert.equal(await ask(port), 'two');
    assert.match(app.output.stderr, /reload failed.*did not listen within 4 s/);
    assert.match(app.output.stderr, /did not listen within 4 s: restarting it/);
  });

  const noNamespaces = spawnSync('unshare', ['-rm', 'true']).status !== 0 && 'needs user namespaces';
  for (const [name, files] of Object.entries({
    'v2, from a parent': { self: '0::/a/b\n', 'a/memory.max': `${512 << 20}\n`, 'a/b/memory.max': 'max\n' },
    v1: { self: '5:memory:/docker/1\n0::/\n', 'memory/memory.limit_in_bytes': `${512 << 20}\n` },
  })) {
    test(`heaps, workers' too, share a container's memory: cgroup ${name}`, { skip: noNamespaces }, async (t) => {
      const print = 'console.log(require("v8").getHeapStatistics().heap_size_limit / 2 ** 20)';
      const program = `${print}; new (require("worker_threads").Worker)('${print}', { eval: true })`;
      const mount = 'mount --bind "$0" /sys/fs/cgroup && mount --bind "$0/self" /proc/$$/cgroup && exec "$@"';
      const args = ['-rm', 'sh', '-c', mount, makeFolder(t, files)(), process.execPath, '--loops=4', '-e', program];
      const limits = (await promisify(execFile)('unshare', args)).stdout.trim().split('\n').map(Number);
      assert.equal(limits.length, 8);
      for (const limit of limits) assert(limit > 64 && limit < 128, `${limit} MB`);
    });
  }
});

describe('reloading', { concurrency: true }, () => {
  test('code that fails after it has listened answers no request', async (t) => {
    const app = supervise(t, ['--loops=1'], 'serve("one"); serve("main")');
    const [{ value: port }] = await app.said('one');
    await ask(port);
    app.reload('serve("two"); when("fail", () => process.exit(1))');
    await app.said('two');
    for (let count = 0; count < 20; count++) assert.equal(await ask(port), 'one');
    app.touch('fail');
    await app.logged(/reload failed/);
    assert.equal(await ask((await app.said('main'))[0].value), 'main');
  });

  test('a port closes when new code that lacks it has nothing left to do', async (t) => {
    const app = supervise(t, ['--loops=1'], 'serve("one"); serve("dropped")');
    const [{ value: port }] = await app.said('dropped');
    await ask(port);
    app.reload('serve("two")');
    await app.logged(/reloaded/);
    await until(async () => (await ask(port)) === 'ECONNREFUSED');
  });

  for (const [how, remove] of [
    ['fs.rmSync', 'fs.rmSync("app.sock", { force: true })'],
    ['rm', 'require("child_process").execSync("rm -f app.sock")'],
  ]) {
    test(`a Unix socket outlasts ${how}, in code that fails before it listens and in code that leaves`, async (t) => {
      const source = (
        name,
      ) => `${remove}; require("net").createServer((socket) => socket.end("${name}")).listen("app.sock", () => say("${name}"));
        process.on("SIGTERM", () => (${remove}, process.exit()))`;
      const app = supervise(t, ['--loops=1'], source('one'));
      const [{ pid }] = await app.said('one');
      assert.equal(await ask(app.at('app.sock')), 'one');
      app.reload(`${remove}; say("exists", fs.existsSync("app.sock")); process.exit(1)`);
      await app.logged(/reload failed/);
      if (how !== 'rm') assert.deepEqual(distinct(await app.said('exists')), [true]);
      assert.equal(await ask(app.at('app.sock')), 'one');
      app.reload(source('two'));
      await until(async () => !isRunning(pid) && (await ask(app.at('app.sock'))) === 'two');
      app.child.kill('SIGTERM');
      await app.ended;
      assert.deepEqual(fs.readdirSync(app.at()), ['app.js']);
    });
  }

  for (const [what, start] of [
    ['directory', (at) => ({ cwd: at('current'), env: { ...process.env, PWD: at('current') } })],
    ['script', (at) => ({ script: at('current/app.js') })],
  ]) {
    test(`a reload follows a link in the ${what}'s path, and a restart after a failed one does not`, async (t) => {
      const app = supervise(t, ['--loops=1'], '', (at, deploy) => {
        deploy('serve("one")', 'one/app.js');
        deploy('process.exit(1)', 'broken/app.js');
        deploy('serve("two")', 'two/app.js');
        fs.symlinkSync('one', at('current'));
        return start(at);
      });
      const release = (name, outcome) => {
        fs.symlinkSync(name, app.at('next'));
        fs.renameSync(app.at('next'), app.at('current'));
        app.reload();
        return app.logged(outcome);
      };
      const [{ value: port, pid }] = await app.said('one');
      await release('broken', /reload failed/);
      process.kill(pid, 'SIGKILL');
      await app.said('one', 2);
      await release('two', /reloaded/);
      assert.equal(await ask(port), 'two');
    });
  }
});

describe('crashing', { concurrency: true }, () => {
  const CRASHES = 'serveHttp((request, response) => (request.url === "/crash" ? null.x : response.end("ok")))';

  test('a burst of requests that each crash the loop brings no back-off', async (t) => {
    const app = supervise(t, ['--loops=1'], CRASHES);
    const [{ value: port }] = await app.said('http');
    const healthy = new Line(port);
    for (let count = 0; count < 5; count++) assert.equal(await new Line(port).get('/crash'), 'closed');
    assert.equal(await healthy.get(), 'ok');
    assert.doesNotMatch(app.output.stderr, /restarting it in/);
  });

  test('a log that nobody reads does not keep a loop from being replaced', async (t) => {
    const app = supervise(t, ['--loops=1'], `process.stderr.write("x".repeat(4e6) + "\\n"); ${CRASHES}`);
    app.child.stderr.pause();
    const [{ value: port }] = await app.said('http');
    assert.equal(await new Line(port).get('/crash'), 'closed');
    assert.equal(await new Line(port).get(), 'ok');
  });

  for (const victim of ['loop', 'supervisor']) {
    test(`when the ${victim} is killed, the loop's children end, but for those that it detached`, async (t) => {
      const source = `for (const detached of [false, true])
        say("child", require("child_process").spawn("sleep", ["100"], { detached, stdio: "ignore" }).pid);
        serve("a")`;
      const app = supervise(t, ['--loops=1'], source);
      const [attached, detached] = await app.said('child', 2);
      t.after(() => process.kill(detached.value));
      await ask((await app.said('a'))[0].value);
      app.deploy('serve("b")');
      process.kill(victim === 'loop' ? attached.pid : app.child.pid, 'SIGKILL');
      await until(() => !isRunning(attached.value));
      assert(isRunning(detached.value));
    });
  }
});

describe('draining', { concurrency: true }, () => {
  test('requests that are pipelined in the kernel are all answered', async (t) => {
    const source = `serveHttp((request, response) => {
      if (request.url === "/block") blockUntil("go");
      else setTimeout(() => response.end(request.url), 100);
      if (request.url === "/block") response.end();
    })`;
    const app = supervise(t, ['--loops=1'], source);
    const [{ value: port }] = await app.said('http');
    const [blocking, pipelining] = [new Line(port), new Line(port)];
    await pipelining.get();
    await blocking.send('/block');
    await app.said('blocked');
    // More than the server reads before it has answered some.
    const paths = Array.from({ length: 300 }, (_, index) => `/${index}`);
    await pipelining.send(...paths);
    app.child.kill('SIGTERM');
    await sleep(100);
    app.touch('go');
    for (const path of paths) assert.equal((await pipelining.next()).body, path);
    assert.deepEqual(await app.ended, [0, null]);
  });

  test('HTTPS requests that wait in the kernel for a busy loop are all answered', async (t) => {
    const { key, cert, ca } = issue({ name: '127.0.0.1' });
    const source = `const server = require("https").createServer(${JSON.stringify({ key, cert })}, (request, response) => {
      if (request.url === "/work") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
      response.end("ok");
    }).listen(0, "127.0.0.1", () => say("https", server.address().port))`;
    const app = supervise(t, ['--loops=1'], source);
    const [{ value: port }] = await app.said('https');
    const lines = Array.from({ length: 30 }, () => new Line(port, { ca }));
    await Promise.all(lines.map((line) => line.get()));
    await Promise.all(lines.map((line) => line.send('/work')));
    app.child.kill('SIGTERM');
    for (const line of lines) assert.equal((await line.next()).body, 'ok');
    assert.deepEqual(await app.ended, [0, null]);
  });

  test('a request that arrived while the only loop was restarting is answered', async (t) => {
    const app = supervise(t, ['--loops=1'], 'serve("one")');
    const [{ value: port, pid }] = await app.said('one');
    await ask(port);
    app.deploy('say("starting"); when("go", () => serveHttp((_, response) => response.end("two")))');
    process.kill(pid, 'SIGKILL');
    await app.said('starting');
    const waiting = new Line(port);
    await waiting.send('/');
    app.child.kill('SIGTERM');
    await sleep(100);
    app.touch('go');
    assert.equal((await waiting.next()).body, 'two');
    assert.deepEqual(await app.ended, [0, null]);
  });

  test('an HTTP/2 session gets two GOAWAYs, and only the second names a stream', async (t) => {
    const source = `const server = require("http2").createServer((request, response) =>
      (say("waiting"), when("go", () => response.end()))).listen(0, "127.0.0.1", () => say("h2", server.address().port))`;
    const app = supervise(t, ['--loops=1'], source);
    const session = http2.connect(`http://127.0.0.1:${(await app.said('h2'))[0].value}`);
    const lastStreams = [];
    session.on('goaway', (_code, last) => lastStreams.push(last));
    const answered = once(session.request().resume(), 'response');
    await app.said('waiting');
    app.child.kill('SIGTERM');
    await until(() => lastStreams.length >= 2);
    app.touch('go');
    assert.equal((await answered)[0][':status'], 200);
    assert.deepEqual(lastStreams.slice(0, 2), [2 ** 31 - 1, 1]);
    assert.deepEqual(await app.ended, [0, null]);
  });

  for (const policy of ['rr', 'none']) {
    test(`node:cluster with scheduling ${policy} reloads and drains, and its workers' handlers run`, async (t) => {
      const source = (name) => `const cluster = require("cluster");
        if (cluster.isPrimary) for (const _ of [1, 2]) cluster.fork();
        else {
          const server = serveHttp((request, response) => {
            if (request.url === "/") return response.end("${name}");
            say("waiting");
            when(request.url.slice(1), () => response.end("${name}"));
          });
          process.on("SIGTERM", () => server.close(() => say("closed")));
        }`;
      const env = { ...process.env, NODE_CLUSTER_SCHED_POLICY: policy };
      const app = supervise(t, ['--loops=1'], source('one'), () => ({ env }));
      const [{ value: port }] = await app.said('http', 2);
      const old = new Line(port).get('/reloaded');
      await app.said('waiting');
      app.reload(source('two'));
      await app.logged(/reloaded/);
      await until(async () => {
        const answer = await new Line(port).get();
        assert.notEqual(answer, 'closed');
        return answer === 'two';
      });
      app.touch('reloaded');
      assert.equal(await old, 'one');
      await app.said('closed', 2);

      const last = new Line(port).get('/stopped');
      await app.said('waiting', 2);
      app.child.kill('SIGTERM');
      await sleep(300);
      app.touch('stopped');
      assert.equal(await last, 'two');
      assert.deepEqual(await app.ended, [0, null]);
      assert.equal(app.events('closed').length, 4);
    });
  }
});
