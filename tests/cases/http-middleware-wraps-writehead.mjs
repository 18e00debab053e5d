// Implicit headers go through a replaced writeHead exactly once, even after the response's prototype is swapped.

import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

const routes = {
  '/end': (res) => res.end('a'),
  '/write': (res) => {
    res.write('a');
    res.end('b');
  },
  '/flush': (res) => {
    res.flushHeaders();
    res.end('a');
  },
  '/pipe': (res) => Readable.from(['a', 'b']).pipe(res),
  '/explicit': (res) => res.writeHead(201, 'Made').end('a'),
  '/helper': (res) => res.teapot(),
};
const helpers = Object.create(http.ServerResponse.prototype);
helpers.teapot = function () {
  this.statusCode = 418;
  this.end('tea');
};

const server = http.createServer((req, res) => {
  Object.setPrototypeOf(res, helpers);
  const original = res.writeHead;
  res.writeHead = function (...args) {
    console.log(req.url, 'writeHead', args[0], args[1], 'sent', this.headersSent);
    this.setHeader('X-Added-Late', 'yes');
    return original.apply(this, args);
  };
  routes[req.url](res);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
for (const path of Object.keys(routes)) {
  const [res] = await once(
    http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false }),
    'response',
  );
  console.log(' ', res.statusCode, res.statusMessage, res.headers['x-added-late'], await text(res));
}
server.close();
