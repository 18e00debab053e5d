// Each request is broadcast to the Socket.IO clients of audience.js.

const http = require('node:http');
const { Server } = require('socket.io');

let price = 0;
const server = http.createServer((_request, response) => {
  io.to('prices').emit('price', { symbol: 'GYR', price: price++ });
  response.end(`${io.engine.clientsCount}`);
});
const io = new Server(server);
io.on('connection', (socket) => socket.join('prices'));
require('../programs/listen.js')(server);
