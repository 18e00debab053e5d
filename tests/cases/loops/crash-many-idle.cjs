// After an uncaught error, every idle keep-alive connection reaches the replacement loop, even past what one queue holds. Needs ulimit -n 13000.
const http = require('node:http'),
  net = require('node:net'),
  fs = require('node:fs'),
  { spawn } = require('node:child_process');
if (process.argv[2]) {
  const server = http.createServer((req, res) => {
    if (req.url === '/crash') throw new Error('a bug');
    res.end();
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
} else {
  const count = Math.ceil((2 * Math.min(fs.readFileSync('/proc/sys/net/core/wmem_max', 'utf8'), 8 << 20)) / 768) + 300;
  const child = spawn(process.execPath, ['--loops=1', __filename, 'server'], { stdio: ['ignore', 'pipe', 'ignore'] });
  child.stdout.once('data', async (port) => {
    let closed = 0;
    const sockets = [];
    const connect = () => {
      sockets.push(net.connect(parseInt(port, 10), '127.0.0.1'));
      return sockets.at(-1);
    };
    const open = (path) =>
      new Promise((resolve) =>
        connect()
          .on('data', resolve)
          .on('error', () => {})
          .on('close', () => resolve(path === '/' && closed++))
          .write(`GET ${path} HTTP/1.1\r\nHost: x\r\n\r\n`),
      );
    for (let i = 0; i < count; i += 200) await Promise.all(Array.from({ length: 200 }, () => open('/')));
    await open('/crash');
    const askAgain = (socket) =>
      socket.closed ||
      new Promise((resolve) =>
        socket.once('data', resolve).once('close', resolve).write('GET / HTTP/1.1\r\nHost: x\r\n\r\n'),
      );
    await Promise.all(sockets.map(askAgain));
    console.log(`idle connections closed: ${closed ? 'some' : 'none'}`);
    child.kill('SIGKILL');
    process.exit();
  });
}
