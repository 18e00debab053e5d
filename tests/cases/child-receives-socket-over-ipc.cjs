// A paused connection sent to a forked child keeps its unread bytes and can be fed to an HTTP server there.
const { fork } = require('node:child_process');
const http = require('node:http');
const net = require('node:net');

if (process.argv[2] === 'child') {
  let label;
  const server = http.createServer((req, res) => res.end(`${label} served ${req.url} for ${req.socket.remoteAddress}`));
  process.on('message', (message, socket) => {
    label = message.label;
    server.emit('connection', socket);
    socket.resume();
  });
  process.send('ready');
} else {
  const child = fork(__filename, ['child']);
  const front = net.createServer({ pauseOnConnect: true }, (socket) => child.send({ label: 'shard one' }, socket));
  child.on('exit', (code, signal) => console.log('child exit', code, signal));
  child.once('message', () =>
    front.listen(0, '127.0.0.1', () => {
      http.get({ host: '127.0.0.1', port: front.address().port, path: '/room', agent: false }, async (res) => {
        console.log(res.statusCode, (await res.toArray()).join(''));
        front.close();
        child.disconnect();
      });
    }),
  );
}
