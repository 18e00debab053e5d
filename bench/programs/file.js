const fs = require('node:fs');
const http = require('node:http');

const file = process.env.BENCH_FILE;
const { size } = fs.statSync(file);
require('./listen.js')(
  http.createServer((_request, response) => {
    response.setHeader('Content-Length', size);
    fs.createReadStream(file).pipe(response);
  }),
);
