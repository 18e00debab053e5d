// The test plays systemd: it holds the listening sockets, and passes them from descriptor 3 on.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { activate, holdSocket } = require('../support/activation.js');
const { makeFolder } = require('../support/folder.js');
const { lineReader } = require('../support/lines.js');
const { send } = require('../support/serving.js');

const MODES = [[], ['--watchdog=60000'], ['--loops=2']];
const SERVE = `const serve = (name) => require('node:http').createServer((_, response) =>
  response.end(JSON.stringify({ name, pid: process.pid })));`;

const start = (t, sockets, flags, script, options) =>
  activate(t, sockets, [process.execPath, ...flags, '-e', SERVE + script], options);
const ask = ({ port, path }) => send(port ? { host: '127.0.0.1', port } : { socketPath: path });

for (const flags of MODES) {
  test(`each listen() gets the socket for its address [${flags}]`, async (t) => {
    const at = makeFolder(t);
    const sockets = [
      await holdSocket(t),
      await holdSocket(t),
      await holdSocket(t),
      await holdSocket(t, at('app.sock')),
    ];
    const [first, second, third] = sockets.map(({ port }) => port);
    const script = `serve('second').listen(${second}); serve('file').listen('app.sock');
      serve('first').listen(${first}, '127.0.0.1'); serve('third').listen(${third}, '0.0.0.0');
      process.on('SIGTERM', () => process.exit());`;
    const child = start(t, sockets, flags, script, { cwd: at() });
    const names = await Promise.all(sockets.map(async (socket) => (await ask(socket)).name));
    assert.deepEqual(names, ['first', 'second', 'third', 'file']);
    child.kill('SIGTERM');
    assert.deepEqual(await child.ended, [0, null]);
    assert(fs.existsSync(at('app.sock')));
  });

  test(`a socket serves one server at a time, and again after close() [${flags}]`, async (t) => {
    const at = makeFolder(t);
    const socket = await holdSocket(t, at('app.sock'));
    const script = `const first = serve('first').listen('app.sock', () => serve('second').listen('app.sock')
      .on('error', ({ code }) => first.close(() => serve('third').listen('app.sock', () => console.log(code)))));`;
    const child = start(t, [socket], flags.includes('--loops=2') ? ['--loops=1'] : flags, script, { cwd: at() });
    assert.equal(await lineReader(child.stdout)(), 'EADDRINUSE');
    assert.equal((await ask(socket)).name, 'third');
  });
}

test('no connection is refused while the service restarts', async (t) => {
  const socket = await holdSocket(t);
  const startService = (name) => start(t, [socket], ['--loops=2'], `serve('${name}').listen(${socket.port})`);
  const old = startService('old');
  assert.equal((await ask(socket)).name, 'old');
  old.kill('SIGTERM');
  const restarted = old.ended.then(() => startService('new'));
  while ((await ask(socket)).name === 'old');
  await restarted;
  assert.deepEqual(await old.ended, [0, null]);
});

test('--shed does not count the time that a request waited for the service to start', async (t) => {
  const socket = await holdSocket(t);
  const script = `const nap = (time) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, time);
    nap(1100); serve('late').listen(${socket.port}); nap(50)`;
  start(t, [socket], ['--shed=1000'], script);
  assert.equal((await ask(socket)).status, 200);
});

test('cluster workers get the socket, and listen({ fd: 3 }) still works', async (t) => {
  const socket = await holdSocket(t);
  const at = makeFolder(t, { 'worker.js': `${SERVE} serve('worker').listen(${socket.port})` });
  const scripts = {
    worker: `const cluster = require('node:cluster'); cluster.setupPrimary({ exec: 'worker.js', execArgv: [] }); cluster.fork()`,
    fd: `if (process.env.LISTEN_PID == process.pid) serve('fd').listen({ fd: 3 })`,
  };
  for (const [name, script] of Object.entries(scripts)) {
    const child = start(t, [socket], [], script, { cwd: at() });
    assert.equal((await ask(socket)).name, name);
    child.kill('SIGKILL');
    await once(child, 'close');
  }
});

test('a socket is not taken for another address, or when the variables are not for this process', async (t) => {
  const socket = await holdSocket(t);
  const attempt = (host, env) => {
    const script = `const server = serve().on('error', ({ code }) => console.log(code))
      .listen(${socket.port}, '${host}', () => { console.log(server.address().address); server.close(); })`;
    return text(start(t, [socket], [], script, { env }).stdout);
  };
  const outcomes = await Promise.all([
    attempt('127.0.0.2'),
    attempt('127.0.0.1', { LISTEN_PID: '1' }),
    attempt('127.0.0.1', { LISTEN_FDS: '1x' }),
    attempt('127.0.0.1', { LISTEN_FDS: '-2147483648' }),
    attempt('127.0.0.1', { LISTEN_FDS: '2147483647' }),
  ]);
  assert.deepEqual(outcomes, ['127.0.0.2\n', 'EADDRINUSE\n', 'EADDRINUSE\n', 'EADDRINUSE\n', '127.0.0.1\n']);
});

test('neither a loop nor a child is told of descriptors that it does not have', async (t) => {
  const sockets = [await holdSocket(t)];
  const inLoop = start(t, sockets, ['--loops=1'], 'console.log(process.env.LISTEN_FDS, process.env.LISTEN_PID)');
  assert.equal(await text(inLoop.stdout), 'undefined undefined\n');
  const listing = `require('node:child_process').execSync('readlink /proc/$$/fd/*; true', { stdio: 'inherit' })`;
  const held = (await text(start(t, sockets, [], listing).stdout)).split('\n');
  assert.deepEqual([held[0], held.includes(fs.readlinkSync(`/proc/self/fd/${sockets[0].fd}`))], ['/dev/null', false]);
});

for (const kind of ['path', 'abstract name']) {
  test(`the supervisor reports readiness and stopping to a NOTIFY_SOCKET ${kind}`, async (t) => {
    const name = `${kind === 'path' ? '' : '@'}${makeFolder(t)('notify')}`;
    // Node's API has no datagram Unix sockets.
    const receiver = `use Socket; $| = 1; socket(S, AF_UNIX, SOCK_DGRAM, 0); $ARGV[0] =~ s/^@/\\0/;
      bind(S, pack('S a*', AF_UNIX, $ARGV[0])) or die $!; print "bound\\n"; print "$_\\n" while defined recv(S, $_, 99, 0)`;
    const manager = spawn('perl', ['-e', receiver, name], { stdio: ['ignore', 'pipe', 'inherit'] });
    t.after(() => manager.kill());
    const told = lineReader(manager.stdout);
    assert.equal(await told(), 'bound');

    const at = makeFolder(t);
    const script = `setTimeout(() => serve('ready').listen('app.sock'), 50)`;
    const child = start(t, [], ['--loops=2'], script, { cwd: at(), env: { NOTIFY_SOCKET: name } });
    assert.equal(await told(), 'READY=1');
    assert.equal((await ask({ path: at('app.sock') })).name, 'ready');
    child.kill('SIGTERM');
    assert.equal(await told(), 'STOPPING=1');
  });
}
