const http = require('node:http');

const body = Buffer.alloc(1024 * 1024, 'x');
require('./listen.js')(http.createServer((_request, response) => response.end(body)));
