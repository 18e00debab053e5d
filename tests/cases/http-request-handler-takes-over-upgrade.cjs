// With no 'upgrade' listener, a request handler can answer 101 on req.socket and go on using it, as WebSocket middleware does.
const http = require('node:http'),
  net = require('node:net');
const frame = Buffer.from([0x81, 0x82, 0, 0, 0, 0, 0x68, 0x69]);
const server = http
  .createServer((req) => {
    req.socket
      .on('error', () => {})
      .on('data', (data) => req.socket.write(`echo ${data.length};`))
      .on('end', () => req.socket.end());
    req.socket.write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n');
  })
  .listen(0, '127.0.0.1', () => {
    const client = net.connect(server.address().port, '127.0.0.1');
    let sent = 0;
    client.write('GET /chat HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
    client
      .on('data', (data) => {
        console.log(String(data).split('\r\n')[0]);
        if (sent++ < 2) client.write(frame);
        else client.end();
      })
      .on('error', () => {})
      .on('close', () => server.close());
  });
