const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { isSanitized } = require('../../support/sanitizers.js');
const { runScript } = require('../../support/script');

test('env holds strings, is never stale, and reaches children', () => {
  assert.equal(process.env.GYRE_TEST, undefined);
  process.env.GYRE_TEST = 1;
  assert.equal(process.env.GYRE_TEST, '1');
  process.env.GYRE_TEST = 'é';
  assert.equal({ ...process.env }.GYRE_TEST, 'é');
  assert.equal(execSync('printf "$GYRE_TEST"', { encoding: 'utf8' }), 'é');
  delete process.env.GYRE_TEST;
  assert.equal('GYRE_TEST' in process.env, false);
});

test('a name that is a number is listed once', () => {
  process.env[42] = 'x';
  assert.deepEqual(
    Object.entries(process.env).filter(([name]) => name === '42'),
    [['42', 'x']],
  );
  delete process.env[42];
});

test('setting TZ changes the time zone', () => {
  const script = 'for (process.env.TZ of ["Asia/Tokyo", "UTC"]) console.log(new Date(0).getHours())';
  assert.equal(runScript(script).stdout, '9\n0\n');
});

test('a signal is caught only while it has a listener', () => {
  const child = runScript(() => {
    setInterval(() => {}, 1000);
    process.once('SIGTERM', (...args) => {
      console.log(...args);
      process.kill(process.pid);
    });
    process.kill(process.pid);
  });
  assert.deepEqual([child.stdout, child.signal], ['SIGTERM 15\n', 'SIGTERM']);
  assert.throws(() => process.on('SIGKILL', () => {}), { code: 'EINVAL' });
});

test('SIGPIPE is ignored again after its last listener', () => {
  const script = 'process.on("SIGPIPE", Date).off("SIGPIPE", Date).kill(process.pid, "SIGPIPE")';
  assert.equal(runScript(script).status, 0);
});

test('identity agrees with the system', () => {
  assert.equal(process.pid, Number(fs.readlinkSync('/proc/self')));
  assert.equal(process.execPath, fs.readlinkSync('/proc/self/exe'));
  assert.equal(process.getuid(), Number(execSync('id -u')));
  assert.equal(process.umask(), Number.parseInt(execSync('umask'), 8));
  assert.equal(runScript('console.log(process.ppid)').stdout, `${process.pid}\n`);
  assert.equal(runScript('process.chdir("/"); console.log(process.cwd())').stdout, '/\n');
  assert.throws(() => process.setuid('no such user'), { code: 'ERR_UNKNOWN_CREDENTIAL' });
});

test('both forms of hrtime read one clock', () => {
  const before = process.hrtime.bigint();
  const [seconds, nanoseconds] = process.hrtime();
  const between = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
  assert.ok(before <= between && between <= process.hrtime.bigint());
});

test('execve replaces the process', () => {
  const child = runScript('console.log("a"); process.execve("/bin/sh", ["sh", "-c", "echo $$ $A"], { A: "b" })');
  assert.equal(child.stdout, `a\n${child.pid} b\n`);
});

test('getBuiltinModule gives what require does', () => {
  assert.equal(process.getBuiltinModule('fs'), fs);
  assert.equal(process.getBuiltinModule('node:fs'), fs);
  for (const id of ['test', 'internal/boot', 'missing']) assert.equal(process.getBuiltinModule(id), undefined);
});

test('getActiveResourcesInfo lists what keeps the process running', () => {
  const child = runScript(() => {
    const server = require('node:net').createServer().listen(0);
    require('node:child_process').spawn('true', { stdio: 'ignore' });
    setTimeout(() => {}, 1e6).unref();
    setTimeout(() => server.close());
    console.log(process.getActiveResourcesInfo().sort().join());
  });
  assert.equal(child.stdout, 'ProcessWrap,TCPServerWrap,Timeout\n');
});

test('a report names the C library', () => {
  const { header, sharedObjects } = process.report.getReport();
  assert.equal(`glibc ${header.glibcVersionRuntime}\n`, execSync('getconf GNU_LIBC_VERSION', { encoding: 'utf8' }));
  assert.ok(sharedObjects.some((path) => path.endsWith('/libc.so.6')));
  assert.equal({ ...process.report }.reportOnSignal, false);
});

test('external memory has buffers and what native objects hold', () => {
  const { stdout } = runScript(() => {
    const kept = [];
    const megabytesFor = (make) => {
      const before = process.memoryUsage().external;
      kept.push(make());
      return Math.round((process.memoryUsage().external - before) / 2 ** 20);
    };
    const { createHistogram } = require('node:perf_hooks');
    console.log(
      megabytesFor(() => Buffer.alloc(2 ** 22)),
      megabytesFor(() => createHistogram({ figures: 4 })),
      megabytesFor(() => require('node:crypto').createSecretKey(kept[0])),
    );
  });
  assert.equal(stdout, '4 5 4\n');
});

test('large decoded strings are collected as they are dropped', { skip: isSanitized }, () => {
  const { stdout } = runScript(() => {
    const bytes = Buffer.from('é€'.repeat(100_000));
    const before = process.memoryUsage.rss();
    for (let i = 0; i < 1000; i++) for (const encoding of ['utf8', 'hex', 'base64']) bytes.toString(encoding);
    console.log(Math.round((process.memoryUsage.rss() - before) / 2 ** 20));
  });
  assert.ok(Number.parseInt(stdout, 10) < 300, `${stdout} MB are left of 2,000`);
});

test('threads that read the umask at once leave it alone', () => {
  const { stdout } = runScript(() => {
    const { Worker } = require('node:worker_threads');
    const read = () => {
      const arrived = require('node:worker_threads').workerData;
      for (Atomics.add(arrived, 0, 1); Atomics.load(arrived, 0) < 2; );
      for (let i = 0; i < 5000; i++) if (process.umask() !== 0o022) throw new Error('changed');
    };
    const workerData = new Int32Array(new SharedArrayBuffer(4));
    process.umask(0o022);
    for (const _ of [1, 2]) new Worker(`(${read})()`, { eval: true, workerData });
    process.on('exit', (status) => console.log(`${status} ${process.umask().toString(8)}`));
  });
  assert.equal(stdout, '0 22\n');
});

test('the memory of a burst goes back to the kernel, though some of its buffers live on', { skip: isSanitized }, () => {
  const { stdout } = runScript(() => {
    require('node:v8').setFlagsFromString('--expose-gc');
    const burst = () => Array.from({ length: 4000 }, () => Buffer.alloc(65_536, 1));
    const kept = burst().filter((_, i) => i % 200 === 199);
    const peak = process.memoryUsage.rss();
    const poll = setInterval(() => {
      require('node:vm').runInNewContext('gc()');
      if (process.memoryUsage.rss() > peak / 2) return;
      clearInterval(poll);
      console.log(`${kept.length} kept`);
    }, 500);
  });
  assert.equal(stdout, '20 kept\n');
});
