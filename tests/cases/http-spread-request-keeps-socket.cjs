// A shallow copy of a request, as logging and GraphQL context code makes, still has socket and rawHeaders.
const http = require('node:http');
const server = http
  .createServer((req, res) => {
    const copy = { ...req };
    console.log(copy.method, copy.socket?.remoteAddress, copy.client === req.socket, copy.rawHeaders?.includes('X-Id'));
    res.end();
    server.close();
  })
  .listen(0, '127.0.0.1', () =>
    http.get({ host: '127.0.0.1', port: server.address().port, headers: { 'X-Id': '1' }, agent: false }, (res) =>
      res.resume(),
    ),
  );
