// With BENCH_WORKERS, a server runs under node:cluster, as a peer's must to use several cores.

const cluster = require('node:cluster');
const http = require('node:http');

module.exports = (handle) => {
  const { BENCH_WORKERS = 0, BENCH_PORT } = process.env;
  if (BENCH_WORKERS > 0 && cluster.isPrimary) for (let count = 0; count < BENCH_WORKERS; count++) cluster.fork();
  else http.createServer(handle).listen(Number(BENCH_PORT), '127.0.0.1', () => console.log(BENCH_PORT));
};
