const http = require('node:http');

const upstream = {
  host: '127.0.0.1',
  port: Number(process.env.BENCH_UPSTREAM),
  agent: new http.Agent({ keepAlive: true }),
};
require('./listen.js')(
  http.createServer((_request, response) => {
    http.get(upstream, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
  }),
);
