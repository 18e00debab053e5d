// A line-based client that called setEncoding() on its plain socket can still upgrade it with tls.connect({ socket }), as FTP clients do.
const net = require('node:net'),
  tls = require('node:tls');
const { key, cert, ca } = require('../js/support/certificates.js').issue();
const server = net
  .createServer((plain) =>
    plain
      .on('error', () => {})
      .once('data', () => {
        plain.write('234 go ahead\r\n');
        const secure = new tls.TLSSocket(plain, { isServer: true, key, cert });
        secure.on('error', () => {}).on('data', (d) => secure.end(`echo ${d}`));
      }),
  )
  .listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1').setEncoding('utf8');
    socket.write('AUTH TLS\r\n');
    socket.once('data', () => {
      const secure = tls.connect({ socket, host: 'localhost', ca }, () => secure.write('USER'));
      secure.on('data', (d) => console.log(String(d))).on('error', (e) => console.log(e.code));
      secure.on('close', () => {
        socket.destroy();
        server.close();
      });
    });
  });
