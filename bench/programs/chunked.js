const http = require('node:http');

require('./listen.js')(
  http.createServer((_request, response) => {
    for (let line = 0; line < 50; line++) response.write('a line of the report\n');
    response.end();
  }),
);
