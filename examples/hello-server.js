const http = require('node:http');

const server = http.createServer((_request, response) => {
  response.setHeader('Content-Type', 'text/plain');
  response.end('Hello, world\n');
});

server.listen(process.env.PORT ?? 8000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}/`);
});
