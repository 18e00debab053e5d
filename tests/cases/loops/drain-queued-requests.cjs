// A drain never closes, as idle, a keep-alive connection whose request is waiting in the kernel for a busy loop.
const http = require('node:http'),
  net = require('node:net'),
  { spawn } = require('node:child_process');
const COUNT = 30,
  nap = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
if (process.argv[2]) {
  const server = http.createServer((req, res) => {
    if (req.url === '/work') nap(30);
    res.end('ok');
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
} else {
  const child = spawn(process.execPath, ['--drain=8', __filename, 'server'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = new Promise((resolve) => child.on('exit', resolve));
  const ask = (socket, path) =>
    new Promise((resolve) => {
      socket
        .once('data', (data) => resolve(String(data).slice(9, 12)))
        .once('error', (e) => resolve(e.code))
        .once('close', () => resolve('closed'));
      socket.write(`POST ${path} HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n`);
    });
  child.stdout.once('data', async (port) => {
    const sockets = Array.from({ length: COUNT }, () => net.connect(+port, '127.0.0.1'));
    await Promise.all(sockets.map((socket) => ask(socket, '/')));
    const answers = sockets.map((socket) => ask(socket, '/work'));
    setImmediate(() => child.kill('SIGTERM'));
    const results = await Promise.all(answers);
    console.log(`answered ${results.filter((r) => r === '200').length} of ${COUNT}`);
    console.log('failures:', [...new Set(results.filter((r) => r !== '200'))].join() || 'none');
    console.log('exit', await exited);
  });
}
