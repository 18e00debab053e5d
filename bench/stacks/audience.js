// Twenty Socket.IO clients that only listen. It prints a line once all have joined.

const { WebSocket } = require('ws');

const [OPEN, PING, PONG, JOIN] = ['0', '2', '3', '40'];
let absent = 20;
for (let i = absent; i > 0; i--) {
  const socket = new WebSocket(`ws://127.0.0.1:${process.env.BENCH_SERVER}/socket.io/?EIO=4&transport=websocket`);
  socket.on('error', () => process.exit(1));
  socket.on('message', (data) => {
    const packet = data.toString('latin1', 0, 2);
    if (packet[0] === OPEN) socket.send(JOIN);
    else if (packet === PING) socket.send(PONG);
    else if (packet === JOIN && --absent === 0) console.log('0');
  });
}
