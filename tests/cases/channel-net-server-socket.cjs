// An HTTP server's connections are published on net.server.socket too.
const http = require('node:http');
let sockets = 0;
require('node:diagnostics_channel').subscribe('net.server.socket', () => sockets++);
const server = http
  .createServer((_req, res) => {
    console.log(sockets);
    res.end();
    server.close();
  })
  .listen(0, '127.0.0.1', () =>
    http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (m) => m.resume()),
  );
