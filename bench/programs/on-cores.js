// With BENCH_WORKERS, a server runs under node:cluster, as a peer's must to use several cores. A worker that dies is replaced.

const cluster = require('node:cluster');

const { BENCH_WORKERS = 0, BENCH_PORT, BENCH_PROTOCOL } = process.env;

module.exports = (handle) => {
  if (BENCH_WORKERS > 0 && cluster.isPrimary) {
    for (let count = 0; count < BENCH_WORKERS; count++) cluster.fork();
    cluster.on('exit', () => cluster.fork());
    return;
  }
  const server =
    BENCH_PROTOCOL === 'https'
      ? require('node:https').createServer(require('./credentials.js'), handle)
      : require('node:http').createServer(handle);
  server.listen(Number(BENCH_PORT), '127.0.0.1', () => console.log(BENCH_PORT));
};
