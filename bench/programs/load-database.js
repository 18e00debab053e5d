// Stands in for a database with a small pool. It runs 10 queries at a time, and the rest wait in order.
// A query is a GET, and takes the milliseconds that its path names, or 50: that is 200 queries a second.

const http = require('node:http');

const freeAt = Array(10).fill(0);
let open = 0;

const server = http.createServer(({ url }, response) => {
  const now = performance.now();
  const slot = freeAt.indexOf(Math.min(...freeAt));
  // Counted from when the slot was due to be free, so that late timers cost no capacity.
  freeAt[slot] = Math.max(now, freeAt[slot]) + (Number(url.slice(1)) || 50);
  setTimeout(() => response.end('[]'), freeAt[slot] - now);
});
server.on('connection', (socket) => {
  open++;
  // As a database does, it drops the work of a client that has gone, so the next server finds it idle.
  socket.on('close', () => --open === 0 && freeAt.fill(0));
});
require('./listen.js')(server);
