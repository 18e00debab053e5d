// A connection that one request has opened carries another's writes, whose callbacks stay with their writer.
const { AsyncLocalStorage } = require('node:async_hooks');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');

const storage = new AsyncLocalStorage();
const contextAfter = (start) =>
  new Promise((resolve) => storage.run('writer', () => start(() => resolve(storage.getStore()))));

async function write(name, stream) {
  for (const size of [1, 20e6])
    console.log(name, size, await contextAfter((done) => stream.write(Buffer.alloc(size), done)));
  const drained = (done) => stream.once('drain', done).write(Buffer.alloc(20e6));
  console.log(name, 'drain', await contextAfter(drained));
  stream.end();
}

(async () => {
  const plain = net.createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(plain, 'listening');
  const socket = storage.run('opener', () => net.connect(plain.address().port, '127.0.0.1'));
  await once(socket, 'connect');
  await write('socket', socket);
  plain.close();

  const options = { maxSessionMemory: 100 };
  const server = http2
    .createServer(options, (req, res) => req.resume().on('end', () => res.end()))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  const session = http2.connect(`http://127.0.0.1:${server.address().port}`, options);
  const stream = storage.run('opener', () => session.request({ ':method': 'POST' }).resume());
  await once(stream, 'ready');
  await write('HTTP/2', stream);
  await once(stream, 'close');
  session.close();
  server.close();

  const listening = ['-e', 'process.on("message", () => {})'];
  const child = storage.run('opener', () => spawn(process.execPath, listening, { stdio: [0, 1, 2, 'ipc'] }));
  console.log('message', await contextAfter((done) => child.send('a'.repeat(2e6), done)));
  child.disconnect();

  let onFired;
  const timer = storage.run('opener', () => setTimeout(() => onFired(), 1));
  console.log('timer', await contextAfter((done) => (onFired = done)));
  await new Promise(setImmediate);
  const refreshed = (done) => {
    onFired = done;
    timer.refresh();
  };
  console.log('refreshed timer', await contextAfter(refreshed));
})();
