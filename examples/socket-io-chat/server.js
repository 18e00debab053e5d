// A chat room on Express and Socket.IO, both straight from npm.
const express = require('express');
const { Server } = require('socket.io');

const app = express().use(express.static(`${__dirname}/public`));
const server = app.listen(process.env.PORT ?? 8000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}/`);
});

const io = new Server(server);
let guests = 0;
io.on('connection', (socket) => {
  const from = `Guest ${++guests}`;
  socket.on('message', (text) => {
    if (typeof text === 'string') io.emit('message', { from, text });
  });
});
