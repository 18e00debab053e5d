// After server.close(), a pipelined request is either answered or never run.
const http = require('node:http'),
  net = require('node:net');
const ran = [];
const server = http
  .createServer((req, res) => {
    ran.push(req.url);
    if (req.url === '/1') {
      server.close();
      setTimeout(() => res.end('done'), 100);
    } else res.end('done');
  })
  .listen(0, '127.0.0.1', () => {
    const client = net.connect(server.address().port, '127.0.0.1');
    let text = '';
    for (const n of [1, 2, 3])
      setTimeout(() => client.write(`PUT /${n} HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n`), n * 20);
    client.on('data', (d) => (text += d)).on('error', () => {});
    setTimeout(() => {
      console.log(`ran but not answered: ${ran.length - (text.split('done').length - 1)}`);
      client.destroy();
    }, 500);
  });
