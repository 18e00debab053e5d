const http = require('node:http');

require('./listen.js')(
  http.createServer((request, response) => {
    const names = Object.keys(request.headers).filter((name) => name.startsWith('x-'));
    for (const name of names.slice(0, 20)) response.setHeader(name, request.headers[name]);
    response.end(`${names.length}`);
  }),
);
