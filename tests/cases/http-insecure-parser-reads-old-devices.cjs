// With insecureHTTPParser a client reads the sloppy responses of old servers: bare LF, folded headers, padded chunk sizes.
const http = require('node:http'),
  net = require('node:net');
const replies = {
  'bare LF': 'HTTP/1.1 200 OK\nContent-Length: 2\n\nok',
  'control character': 'HTTP/1.1 200 OK\r\nSet-Cookie: a=\x01\r\nContent-Length: 2\r\n\r\nok',
  'folded header': 'HTTP/1.1 200 OK\r\nContent-Security-Policy: a;\r\n  b\r\nContent-Length: 2\r\n\r\nok',
  'padded chunk size': 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2   \r\nok\r\n0\r\n\r\n',
};
let reply;
const server = net
  .createServer((socket) => socket.once('data', () => socket.end(reply)))
  .listen(0, '127.0.0.1', async () => {
    for (const name in replies) {
      reply = replies[name];
      console.log(
        name,
        await new Promise((done) =>
          http
            .get({ host: '127.0.0.1', port: server.address().port, agent: false, insecureHTTPParser: true }, (res) => {
              let text = '';
              res
                .on('data', (d) => (text += d))
                .on('end', () => done(text))
                .on('error', () => {});
            })
            .on('error', (error) => done(error.code)),
        ),
      );
    }
    server.close();
  });
