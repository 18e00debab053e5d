// GET /fib computes fib(40) on another thread. Any other path is answered at once, even meanwhile.

const http = require('node:http');
const path = require('node:path');
const { Piscina } = require('piscina');

const pool = new Piscina({ filename: path.join(__dirname, 'fib.js'), maxQueue: 'auto' });
let computing = 0;

const server = http.createServer(async (request, response) => {
  if (request.url !== '/fib') return response.end(`computing: ${computing}\n`);
  computing++;
  try {
    response.end(`${await pool.run(40)}\n`);
  } catch (error) {
    response.writeHead(503).end(`${error.message}\n`);
  } finally {
    computing--;
  }
});

server.listen(process.env.PORT ?? 8000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}/`);
});
