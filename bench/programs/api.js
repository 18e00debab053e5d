const http = require('node:http');
const priceOrder = require('./orders.js');

require('./listen.js')(
  http.createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', async () => {
      const body = JSON.stringify(
        await priceOrder(JSON.parse(Buffer.concat(chunks)), url.searchParams.get('currency')),
      );
      response.writeHead(200, { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(body) });
      response.end(body);
    });
  }),
);
