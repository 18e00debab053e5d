const crypto = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const tls = require('node:tls');
const zlib = require('node:zlib');

const key = Buffer.alloc(16);
const made = [
  new zlib.createGzip(),
  new zlib.createBrotliDecompress(),
  new net.createServer(),
  new tls.createServer(),
  new https.createServer(),
  new http2.createServer(),
  new http2.createSecureServer(),
  new crypto.createHash('sha256'),
  new crypto.createCipheriv('aes-128-cbc', key, key),
  new crypto.createDecipheriv('aes-128-cbc', key, key),
  new crypto.createSign('sha256'),
  new crypto.createVerify('sha256'),
  new crypto.createECDH('prime256v1'),
  new crypto.getDiffieHellman('modp14'),
];
console.log(made.map((object) => object.constructor.name).join('\n'));

const server = new http.createServer((_, response) => response.end());
server.listen(0, '127.0.0.1', async () => {
  const target = { host: '127.0.0.1', port: server.address().port, agent: false };
  for (const send of [() => new http.get(target), () => new http.request(target).end()]) {
    const [response] = await once(send(), 'response');
    console.log(response.resume().statusCode);
  }
  server.close();
});
