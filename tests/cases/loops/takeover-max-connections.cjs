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
  server.keepAliveTimeout = 0;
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
    // There is room for eight only once both loops serve.
    const all = [];
    for (let tries = 0; all.length < 8 && tries < 2000; tries++) {
      const socket = net.connect(parseInt(port, 10), '127.0.0.1');
      const pid = await ask(socket, '/');
      if (+pid) all.push({ socket, pid });
      else await sleep(20);
    }
    console.log('accepted and served', all.length);
    const [first, ...rest] = all.filter(({ pid }) => pid === all[0].pid);
    const slow = ask(first.socket, '/slow');
    await sleep(50);
    const results = await Promise.all([slow, ...rest.map(({ socket }) => ask(socket, '/'))]);
    console.log('failures:', results.filter((r) => !+r).join() || 'none');
    for (const { socket } of all) socket.destroy();
    child.kill('SIGTERM');
  });
}
