const path = require('node:path');

module.exports = {
  SECRET: 'a secret that only the benchmarks use',
  UPSTREAM: `http://127.0.0.1:${process.env.BENCH_UPSTREAM}`,
  logFile: () => path.join(process.env.BENCH_FOLDER, `log-${process.pid}`),
};
