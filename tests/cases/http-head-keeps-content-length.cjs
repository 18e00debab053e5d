// HEAD, 204 and 304 replies carry no body bytes, keep a Content-Length the handler set, and leave the connection usable.
const http = require('node:http');
const net = require('node:net');

const server = http.createServer((req, res) => {
  res.sendDate = false;
  if (req.url === '/sized') res.setHeader('Content-Length', 9);
  if (req.url === '/empty') res.statusCode = 204;
  if (req.url === '/cached') res.statusCode = 304;
  res.end('nine char');
});
server.listen(0, '127.0.0.1', () => {
  const lines = ['HEAD /sized', 'HEAD /unsized', 'GET /empty', 'GET /cached', 'GET /last'];
  const socket = net.connect(server.address().port, '127.0.0.1');
  let seen = '';
  const next = () => {
    const line = lines.shift();
    console.log('>', line);
    socket.write(`${line} HTTP/1.1\r\nHost: a\r\n${lines.length ? '' : 'Connection: close\r\n'}\r\n`);
  };
  const report = () => {
    const [head, ...rest] = seen.split('\r\n\r\n');
    const kept = head.split('\r\n').filter((l) => /^(HTTP|content-length|transfer-encoding)/i.test(l));
    console.log(kept.join(' | '), 'body', JSON.stringify(rest.join('')));
    seen = '';
  };
  socket.on('connect', next);
  socket.on('data', (chunk) => {
    seen += chunk;
    if (lines.length && seen.includes('\r\n\r\n')) {
      report();
      next();
    }
  });
  socket.on('end', () => {
    report();
    server.close();
  });
});
