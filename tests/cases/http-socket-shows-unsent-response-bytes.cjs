// What a stalled peer has not taken shows in socket.writableLength, and the socket emits 'drain' later, as slow-client guards expect.
const http = require('node:http');
const { once } = require('node:events');
const big = Buffer.alloc(1 << 20);
async function fill(label, message, release) {
  for (let i = 0; i < 24; i++) {
    message.write(big);
    await new Promise(setImmediate);
  }
  const { socket } = message;
  console.log(
    label,
    'backlog seen',
    socket.writableLength > 4 << 20,
    socket.bufferSize > 4 << 20,
    'needs drain',
    socket.writableNeedDrain,
  );
  let drained = false;
  socket.once('drain', () => (drained = true));
  release();
  await once(message, 'drain');
  await new Promise(setImmediate);
  console.log(label, 'socket drained', drained);
  message.end();
}
const server = http.createServer().listen(0, '127.0.0.1', async () => {
  const req = http.request({ host: '127.0.0.1', port: server.address().port, method: 'POST', agent: false });
  req.flushHeaders();
  const [incoming, res] = await once(server, 'request');
  await fill('request', req, () => incoming.resume());
  const reply = once(req, 'response');
  await fill('response', res, async () => (await reply)[0].resume());
  server.close();
});
