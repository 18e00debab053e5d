const http = require('node:http');

const upstream = `http://127.0.0.1:${process.env.BENCH_UPSTREAM}/`;
require('./listen.js')(
  http.createServer(async (_request, response) => {
    const answer = await fetch(upstream);
    response.statusCode = answer.status;
    response.end(await answer.text());
  }),
);
