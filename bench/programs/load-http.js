// With BENCH_WORKERS, it runs under node:cluster, as a peer must to use several cores.

const cluster = require('node:cluster');
const http = require('node:http');
const work = require('./load-work.js');

function handle(request, response) {
  if (request.url === '/block') work(1000);
  if (request.url !== '/work') return response.end('ok');
  work(10);
  setTimeout(() => response.end('ok'), 50);
}

const { BENCH_WORKERS = 0, BENCH_PORT } = process.env;
if (BENCH_WORKERS > 0 && cluster.isPrimary) for (let count = 0; count < BENCH_WORKERS; count++) cluster.fork();
else http.createServer(handle).listen(Number(BENCH_PORT), '127.0.0.1', () => console.log(BENCH_PORT));
