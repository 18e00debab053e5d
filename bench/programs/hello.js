const http = require('node:http');

require('./listen.js')(
  http.createServer((_request, response) => {
    response.setHeader('Content-Type', 'text/plain');
    response.end('Hello, world\n');
  }),
);
