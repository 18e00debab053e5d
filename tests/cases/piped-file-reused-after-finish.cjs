// A scratch file that is overwritten for the next user after a download's 'finish' does not change what the first user receives.
const http = require('node:http'),
  net = require('node:net'),
  fs = require('node:fs'),
  os = require('node:os'),
  { pipeline } = require('node:stream');
const SIZE = 100_000,
  file = `${os.tmpdir()}/piped-file-${process.pid}`;
fs.writeFileSync(file, Buffer.alloc(SIZE, 'alice '));
const server = http
  .createServer((_req, res) => {
    pipeline(fs.createReadStream(file), res.setHeader('Content-Length', SIZE), () =>
      fs.writeFileSync(file, Buffer.alloc(SIZE, 'bob '), { flag: 'r+' }),
    );
  })
  .listen(0, '127.0.0.1', () => {
    const client = net.connect(server.address().port, '127.0.0.1').pause();
    let text = '';
    client.write('GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n');
    setTimeout(() => client.on('data', (chunk) => (text += chunk)).resume(), 300);
    client.on('close', () => {
      console.log(`alice received ${text.includes('bob') ? "bob's" : 'her own'} bytes`);
      fs.rmSync(file);
      server.close();
    });
  });
