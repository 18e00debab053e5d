// A tracer's wrapper of Socket.prototype.connect tells net.connect()'s ready pair by its symbol, and hands other `arguments` to net._normalizeArgs().
const net = require('node:net');
const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function () {
  const ready = Array.isArray(arguments[0]) && Object.getOwnPropertySymbols(arguments[0]).length > 0;
  const [options, callback] = ready ? arguments[0] : net._normalizeArgs(arguments);
  console.log('connecting to', options.host);
  return connect.call(this, options, callback);
};
const server = net
  .createServer((socket) => socket.end())
  .listen(0, '127.0.0.1', async () => {
    const { port } = server.address();
    for (const open of [() => net.connect(port, '127.0.0.1'), () => new net.Socket().connect(port, '127.0.0.1')]) {
      try {
        const socket = open().resume();
        await new Promise((done) => socket.on('close', done));
      } catch (error) {
        console.log('threw', error.message);
      }
    }
    server.close();
  });
