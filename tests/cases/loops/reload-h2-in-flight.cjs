// A reload serves an HTTP/2 request that was sent before the client could see the GOAWAY (RFC 9113 6.8's two-step shutdown).
const http2 = require('node:http2'),
  net = require('node:net'),
  { spawn } = require('node:child_process');
if (process.argv[2]) {
  const server = http2
    .createServer((_req, res) => res.end('ok'))
    .listen(0, '127.0.0.1', () => console.log(server.address().port));
} else {
  const child = spawn(process.execPath, ['--loops=1', __filename, 'server'], { stdio: ['ignore', 'pipe', 'ignore'] });
  // A relay that adds 20 ms each way, as a network does.
  const lag = (from, to) =>
    from
      .on('data', (data) => setTimeout(() => to.write(data), 20))
      .on('error', () => {})
      .on('close', () => setTimeout(() => to.end(), 30));
  child.stdout.once('data', (port) => {
    const relay = net.createServer({ noDelay: true }, (near) => {
      const far = net.connect({ port: parseInt(port, 10), host: '127.0.0.1', noDelay: true });
      lag(near, far);
      lag(far, near);
    });
    relay.listen(0, '127.0.0.1', async () => {
      const session = http2.connect(`http://127.0.0.1:${relay.address().port}`).on('error', () => {}),
        calls = [];
      setTimeout(() => child.kill('SIGHUP'), 200);
      while (!session.closed && !session.destroyed) {
        calls.push(
          new Promise((resolve) =>
            session
              .request({ ':method': 'POST' })
              .on('response', () => resolve(true))
              .on('error', () => {})
              .on('close', () => resolve(false))
              .resume()
              .end('x'),
          ),
        );
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      console.log(`failed requests: ${(await Promise.all(calls)).includes(false) ? 'some' : 'none'}`);
      child.on('exit', () => process.exit()).kill('SIGTERM');
    });
  });
}
