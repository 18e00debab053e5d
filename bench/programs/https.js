const https = require('node:https');

require('./listen.js')(
  https.createServer(require('./credentials.js'), (_request, response) => {
    response.setHeader('Content-Type', 'text/plain');
    response.end('Hello, world\n');
  }),
);
