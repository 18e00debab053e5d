// What the stacks call: JSON services, a stream of events, and a collector of traces.

const http = require('node:http');
const { setImmediate: nextTurn } = require('node:timers/promises');

require('../programs/listen.js')(
  http.createServer(async (request, response) => {
    if (request.url === '/events') {
      for (let i = 0; i < 20; i++) await nextTurn(response.write(`data: {"index":${i},"delta":"word ${i}"}\n\n`));
      response.end();
      return;
    }
    response.setHeader('Content-Type', 'application/json');
    if (request.method === 'POST') request.resume().on('end', () => response.end('{}'));
    else response.end(`{"from":"${request.url}"}`);
  }),
);
