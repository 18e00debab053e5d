// Takeover does not move an accepted connection, with its request, to a loop that is at maxConnections and will drop it.
const http = require('node:http'),
  net = require('node:net'),
  { spawn } = require('node:child_process');
const nap = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms),
  sleep = (ms) => new Promise((r) => setTimeout(r, ms));
if (process.argv[2]) {
  const server = http.createServer((req, res) => {
    if (req.url === '/slow') nap(400);
    res.end(String(process.pid));
  });
  server.maxConnections = 4;
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
} else {
  const child = spawn(process.execPath, ['--loops=2', __filename, 'server'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ask = (socket, path) =>
    new Promise((resolve) => {
      socket
        .once('data', (data) => resolve(String(data).split('\r\n').at(-1)))
        .once('error', (e) => resolve(e.code))
        .once('close', () => resolve('closed'));
      socket.write(`GET ${path} HTTP/1.1\r\nHost: x\r\n\r\n`);
    });
  child.stdout.once('data', async (port) => {
    // Until both loops serve.
    for (const seen = new Set(); seen.size < 2; await sleep(20)) {
      const pair = [0, 1].map(() => net.connect(parseInt(port, 10), '127.0.0.1'));
      for (const socket of pair) seen.add(await ask(socket, '/'));
      await Promise.all(pair.map((socket) => new Promise((resolve) => socket.end().on('close', resolve))));
    }
    const all = [];
    for (let i = 0; i < 8; i++) {
      const socket = net.connect(parseInt(port, 10), '127.0.0.1');
      all.push({ socket, pid: await ask(socket, '/') });
    }
    console.log('accepted and served', all.filter(({ pid }) => +pid).length);
    const [first, ...rest] = all.filter(({ pid }) => pid === all[0].pid);
    const slow = ask(first.socket, '/slow');
    await sleep(50);
    const results = await Promise.all([slow, ...rest.map(({ socket }) => ask(socket, '/'))]);
    console.log('failures:', results.filter((r) => !+r).join() || 'none');
    for (const { socket } of all) socket.destroy();
    child.kill('SIGTERM');
  });
}
