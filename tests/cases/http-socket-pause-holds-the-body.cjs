// Pausing the socket under a request or a response stops the body until it is resumed, as rate limiters do.
const http = require('node:http');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const SIZE = 32 << 20;
async function hold(label, message) {
  let size = 0;
  const { socket } = message,
    ended = once(message, 'end');
  message.on('data', (d) => (size += d.length));
  await once(message, 'data');
  socket.pause();
  await sleep(400);
  console.log(label, 'held back', size < SIZE / 2);
  socket.resume();
  await ended;
  console.log(label, 'whole', size === SIZE);
}
const server = http
  .createServer(async (req, res) => {
    await hold('upload', req);
    res.end(Buffer.alloc(SIZE));
  })
  .listen(0, '127.0.0.1', () => {
    http
      .request({ host: '127.0.0.1', port: server.address().port, method: 'POST', agent: false }, async (res) => {
        await hold('download', res);
        server.close();
      })
      .end(Buffer.alloc(SIZE));
  });
