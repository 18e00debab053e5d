// A process that ends while nothing reads its log must not keep its clients waiting.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { lineReader } = require('../support/lines.js');
const { startScript } = require('../support/script.js');

async function connect(port) {
  const socket = net.connect(port, '127.0.0.1');
  const [pid] = await once(socket, 'data');
  return Object.assign(socket.pause(), { pid: Number(pid) });
}

async function endStalled(t, ending, flags = []) {
  const child = spawn(process.execPath, [...flags, require.resolve('../../fixtures/stalled-log.js')]);
  t.after(() => child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  const nextLine = lineReader(child.stderr);
  const ports = [Number(await nextLine()), Number(await nextLine())];
  const clients = await Promise.all(ports.map(connect));
  clients[0].write(ending);
  assert.deepEqual(await Promise.all(clients.map((client) => text(client))), ['last words', '']);
  return { child, exited, nextLine, ports, pid: clients[0].pid };
}

test('exit() closes every port and connection, and then waits for the reader', async (t) => {
  const { child, exited, ports } = await endStalled(t, 'exit');
  for (const port of ports) await assert.rejects(connect(port), { code: /ECONNREFUSED|ECONNRESET/ });
  assert.equal((await text(child.stdout)).length, 2_000_000);
  assert.deepEqual(await exited, [3, null]);
});

test('a crash gives up on the reader, and still reports its cause', async (t) => {
  const { exited, nextLine } = await endStalled(t, 'crash');
  for (let line = ''; line !== 'Error: the cause'; line = await nextLine()) assert.notEqual(line, undefined);
  assert.deepEqual(await exited, [1, null]);
});

test("so does exit() in a handler of 'uncaughtException'", async (t) => {
  const { exited } = await endStalled(t, 'handler');
  assert.deepEqual(await exited, [4, null]);
});

test('a loop that exits is replaced', async (t) => {
  const { ports, pid } = await endStalled(t, 'exit', ['--loops=1']);
  const client = await connect(ports[0]);
  client.destroy();
  assert.notEqual(client.pid, pid);
});

test('responses that were ended before a crash still leave, when many are ready at once', async (t) => {
  const child = startScript(() => {
    let left = 12;
    const server = http.createServer((_request, response) => {
      response.end('whole');
      if (--left === 0) throw new Error('crash');
    });
    let connected = 0;
    // Blocked meanwhile, so that it finds all the requests in one turn.
    server.on(
      'connection',
      () =>
        ++connected === 12 &&
        setImmediate(() => {
          console.log('send');
          require('node:child_process').execSync('read line', { stdio: 'inherit' });
        }),
    );
    server.listen(0, '127.0.0.1', () => console.log(server.address().port));
  });
  t.after(() => child.kill('SIGKILL'));
  const nextLine = lineReader(child.stdout);
  const port = Number(await nextLine());
  const clients = Array.from({ length: 12 }, () => net.connect(port, '127.0.0.1'));
  await nextLine();
  await Promise.all(
    clients.map((client) => new Promise((sent) => client.write('GET / HTTP/1.1\r\nHost: x\r\n\r\n', sent))),
  );
  child.stdin.end('\n');
  for (const answer of await Promise.all(clients.map((client) => text(client)))) assert.match(answer, /whole$/);
});
