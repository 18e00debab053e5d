// Repeated request headers are joined, listed or dropped by name, while raw names keep their case in both directions.
const http = require('node:http');
const net = require('node:net');

const server = http.createServer((req, res) => {
  console.log(JSON.stringify(req.headers));
  console.log(JSON.stringify(req.rawHeaders));
  console.log(JSON.stringify(req.headersDistinct['user-agent']));
  res.sendDate = false;
  res.setHeader('x-Odd-CASE', 'kept');
  res.setHeader('Set-Cookie', ['a=1', 'b=2']);
  res.appendHeader('set-cookie', 'c=3');
  res.end();
});
server.listen(0, '127.0.0.1', () => {
  let seen = '';
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write(
    [
      'GET / HTTP/1.1',
      'HOST: a',
      'X-Forwarded-For: one',
      'x-forwarded-for: two',
      'Cookie: a=1',
      'Cookie: b=2',
      'User-Agent: first',
      'User-Agent: second',
      'Set-Cookie: s=1',
      'X-Padded: \t inner  space \t',
      'X-Empty:',
      'Connection: close',
      '',
      '',
    ].join('\r\n'),
  );
  client.on('data', (chunk) => {
    seen += chunk;
  });
  client.on('end', () => {
    console.log(
      seen
        .split('\r\n')
        .filter((line) => /^(x-|set-cookie)/i.test(line))
        .join('\n'),
    );
    server.close();
  });
});
