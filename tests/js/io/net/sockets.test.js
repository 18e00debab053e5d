const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { startScript } = require('../../support/script');

const host = '127.0.0.1';
const echo = (socket) => socket.pipe(socket);
const readAll = async (socket) => Buffer.concat(await socket.toArray());

async function listen(t, ...args) {
  const server = net.createServer(...args).listen(0, host);
  await once(server, 'listening');
  t.after(() => server.close());
  return { server, host, port: server.address().port };
}

test('a large echo survives back-pressure, and is counted', async (t) => {
  const sent = Buffer.alloc(8 << 20, 'abcdefg');
  const client = net.connect(await listen(t, echo)).end(sent);
  assert.ok(sent.equals(await readAll(client)));
  assert.deepEqual([client.bytesRead, client.bytesWritten], [sent.length, sent.length]);
});

test('strings keep their encodings, before and after connecting', async (t) => {
  const client = net.connect(await listen(t, echo));
  const writeAll = () => ['utf8', 'latin1', 'utf16le'].map((encoding) => client.write('é', encoding));
  writeAll();
  await once(client, 'connect');
  writeAll();
  assert.equal((await readAll(client.end('ff', 'hex'))).toString('hex'), 'c3a9e9e900c3a9e9e900ff');
});

test('two or three corked writes keep their order and encodings', async (t) => {
  const client = net.connect(await listen(t, echo));
  await once(client, 'connect');
  const large = Buffer.alloc(20_000, 'x');
  const batches = [
    [[large], ['é', 'latin1']],
    [['é'], [large]],
    [['ff', 'hex'], [''], ['é']],
  ];
  for (const batch of batches) {
    client.cork();
    const written = batch.map(([chunk, encoding]) => new Promise((done) => client.write(chunk, encoding, done)));
    client.uncork();
    await Promise.all(written);
  }
  const expected = Buffer.concat(batches.flat().map(([chunk, encoding]) => Buffer.from(chunk, encoding)));
  assert.ok(expected.equals(await readAll(client.end())));
});

test('a long or short string leaves as its UTF-8, with lone surrogates replaced', async (t) => {
  const texts = ['a', 'é', '€', '😀', 'a\ud83d'].flatMap((unit) => [1, 9000, 70_000].map((n) => unit.repeat(n)));
  const client = net.connect(await listen(t, echo));
  for (const text of texts) client.write(text);
  assert.equal(`${await readAll(client.end())}`, texts.join('').toWellFormed());
});

test('a socket that is paused inside its own listener stops reading, and lets the process end', async (t) => {
  const { port } = await listen(t, (socket) => socket.on('error', () => {}).write(Buffer.alloc(8 << 20)));
  const source = `const socket = net.connect(${port}, '${host}').once('data', () => socket.pause());
    process.on('exit', () => console.log(socket.bytesRead));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', source]);
  assert.ok(stdout > 0 && stdout <= 256 * 1024, stdout);
});

test('a half-open server answers after the client has finished', async (t) => {
  const target = await listen(t, { allowHalfOpen: true }, (socket) => {
    socket.resume().on('end', () => setImmediate(() => socket.end('late')));
  });
  assert.equal(`${await readAll(net.connect(target).end())}`, 'late');
});

test("resetAndDestroy() resets the peer, which closes after its 'error'", async (t) => {
  const client = net.connect(await listen(t, (socket) => socket.once('data', () => socket.resetAndDestroy())));
  client.write('a');
  assert.equal((await once(client, 'error'))[0].message, 'read ECONNRESET');
  assert.deepEqual(await once(client, 'close'), [true]);
});

test('an idle socket times out and stays open', async (t) => {
  const client = net.connect({ ...(await listen(t, echo)), timeout: 5 });
  await once(client, 'timeout');
  assert.equal(`${await readAll(client.end('a'))}`, 'a');
});

test('errors name the call and the address', async (t) => {
  const { server, port } = await listen(t);
  const [taken] = await once(net.createServer().listen(port, host), 'error');
  assert.equal(taken.message, `listen EADDRINUSE: address already in use ${host}:${port}`);
  server.close();
  const [refused] = await once(net.connect(port, host), 'error');
  assert.deepEqual({ ...refused }, { errno: -111, code: 'ECONNREFUSED', syscall: 'connect', address: host, port });
});

test("a name's addresses are tried in turn, past blocked ones", async (t) => {
  const { port } = await listen(t, echo);
  const blockList = new net.BlockList();
  blockList.addAddress('127.0.0.2');
  const addresses = ['127.0.0.2', '127.0.0.3', host].map((address) => ({ address, family: 4 }));
  const client = net.connect({
    host: 'shop.test',
    port,
    blockList,
    lookup: (_name, _options, done) => done(null, addresses),
  });
  assert.equal(`${await readAll(client.end('a'))}`, 'a');
  assert.deepEqual(client.autoSelectFamilyAttemptedAddresses, [`127.0.0.3:${port}`, `${host}:${port}`]);
});

test('onread fills the given buffer, and holds the rest while paused', async (t) => {
  const pieces = [];
  const callback = (count, buffer) => {
    pieces.push(buffer.toString('latin1', 0, count));
    setImmediate(() => client.resume());
    return false;
  };
  const target = await listen(t, (socket) => socket.end('abcde'));
  const client = net.connect({ ...target, onread: { buffer: Buffer.alloc(2), callback } });
  await once(client, 'close');
  assert.deepEqual(pieces, ['ab', 'cd', 'e']);
});

test('Unix sockets work by file and by abstract name, and the file goes with the server', async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-net-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (const name of [path.join(folder, 'é s'), `\0${folder}`]) {
    const server = net.createServer(echo).listen(name);
    assert.equal(server.address(), name);
    assert.equal(`${await readAll(net.connect(name).end('a'))}`, 'a');
    await once(server.close(), 'close');
  }
  assert.deepEqual(fs.readdirSync(folder), []);
});

test('a BoundSocket becomes a server or a client', async (t) => {
  const server = net.createServer((socket) => socket.end(`${socket.remotePort}`)).listen(new net.BoundSocket({ host }));
  t.after(() => server.close());
  const handle = new net.BoundSocket({ host });
  const { port } = handle.address();
  assert.equal(`${await readAll(new net.Socket({ handle }).connect(server.address().port, host))}`, `${port}`);
  assert.throws(() => handle.fd(), { code: 'ERR_SOCKET_HANDLE_ADOPTED' });
});

test('a full server drops a connection', async (t) => {
  const target = await listen(t, assert.fail);
  target.server.maxConnections = 0;
  net.connect(target);
  assert.equal((await once(target.server, 'drop'))[0].localPort, target.port);
});

test('with no descriptors left, a server waits without spinning and then recovers', async (t) => {
  const script = () => {
    const fs = require('node:fs');
    const turns = () => performance.nodeTiming.uvMetricsInfo.loopCount;
    require('node:child_process').execFileSync('prlimit', [`--pid=${process.pid}`, '--nofile=64:']);
    const hoard = [];
    const server = require('node:net').createServer((socket) => socket.end(`${hoard.length} ${waited}`));
    let waited;
    process.stdin.once('data', () => {
      const before = turns();
      setTimeout(() => {
        waited = turns() - before;
        for (const fd of hoard.splice(0)) fs.closeSync(fd);
      }, 100);
    });
    server.listen(0, '127.0.0.1', () => {
      const { stdout } = process;
      turns();
      try {
        for (;;) hoard.push(fs.openSync('/dev/null'));
      } catch {
        stdout.write(`${server.address().port}`);
      }
    });
  };
  // The thread that writes the compile cache could free a descriptor.
  const child = startScript(script, { env: { ...process.env, NODE_COMPILE_CACHE_READONLY: '1' } });
  t.after(() => child.kill());
  const client = net.connect(Number(await once(child.stdout, 'data')), host, () => child.stdin.write('go'));
  const [held, turns] = `${await readAll(client)}`.split(' ').map(Number);
  assert.equal(held, 0);
  assert.ok(turns < 100, `${turns} turns`);
});
