const http2 = require('node:http2');

require('./listen.js')(
  http2.createSecureServer(require('./credentials.js'), (_request, response) => {
    response.setHeader('Content-Type', 'text/plain');
    response.end('Hello, world\n');
  }),
);
