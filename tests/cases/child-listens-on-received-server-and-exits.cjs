// A child that is sent a listening server, serves HTTP on it and closes its own server then exits, as hand-made zero-downtime restarts expect.
const http = require('node:http'),
  net = require('node:net'),
  { fork } = require('node:child_process');
if (process.argv[2]) {
  process.once('message', (_, received) => {
    const server = http.createServer((_req, res) => {
      res.end('from the child');
      server.close();
    });
    server.listen(received, () => process.send('ready'));
  });
} else {
  const listener = net.createServer().listen(0, '127.0.0.1', () => {
    const { port } = listener.address(),
      child = fork(__filename, ['child']);
    const limit = setTimeout(() => child.kill('SIGKILL'), 2000);
    child.send('listen', listener, () => listener.close());
    child.on('message', () =>
      http.get({ host: '127.0.0.1', port, agent: false }, (res) => res.on('data', (d) => console.log(String(d)))),
    );
    child.on('exit', (code, signal) => {
      clearTimeout(limit);
      console.log('exit', code, signal);
    });
  });
}
