// Stands in for a database with a small pool. It runs 10 queries at a time, and the rest wait in order.
// A query is a GET, and takes 50 ms, which makes 200 a second. `PUT /MILLISECONDS` changes that time.

const http = require('node:http');

const freeAt = Array(10).fill(0);
let queryMs = 50;
let open = 0;

const server = http.createServer(({ method, url }, response) => {
  if (method === 'PUT') {
    queryMs = Number(url.slice(1));
    return response.end();
  }
  const now = performance.now();
  const slot = freeAt.indexOf(Math.min(...freeAt));
  // Counted from when the slot was due to be free, so that late timers cost no capacity.
  freeAt[slot] = Math.max(now, freeAt[slot]) + queryMs;
  setTimeout(() => response.end('[]'), freeAt[slot] - now);
});
server.on('connection', (socket) => {
  open++;
  // As a database does, it drops the work of a client that has gone, so the next server finds it idle.
  socket.on('close', () => --open === 0 && freeAt.fill(0));
});
require('./listen.js')(server);
