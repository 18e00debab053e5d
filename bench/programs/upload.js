const http = require('node:http');

require('./listen.js')(
  http.createServer(async (request, response) => {
    let size = 0;
    try {
      for await (const chunk of request) size += chunk.length;
    } catch {
      return; // The load generator hangs up when its time is over.
    }
    response.end(`${size}`);
  }),
);
