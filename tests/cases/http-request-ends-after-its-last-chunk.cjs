// A handler can act on a request's last chunk before the request ends, however the bytes were cut into packets.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { setImmediate: turn, setTimeout: sleep } = require('node:timers/promises');

const handlers = {
  async 'pauses to save'(req) {
    let saved = '';
    req.on('data', async (chunk) => {
      req.pause();
      await turn();
      saved += chunk;
      req.resume();
    });
    await once(req, 'end');
    return saved;
  },
  'refuses by pause()': (req) => endsAfter(req, () => req.pause()),
  'refuses by destroy()': (req) => endsAfter(req, () => req.destroy()),
  'answers and closes': (req, res) => endsAfter(req, () => res.setHeader('connection', 'close').end()),
  async 'puts the chunk back'(req) {
    await once(req, 'readable');
    const chunk = req.read();
    await turn();
    req.unshift(chunk);
    return text(req);
  },
  async 'listens for the end late'(req) {
    req.resume();
    await null;
    await once(req, 'end');
    return req.complete;
  },
  async 'reads three bytes at a time'(req) {
    const parts = [];
    req.on('readable', () => parts.push(`${req.read(3) ?? ''}${req.complete ? '!' : ''}`));
    await once(req, 'end');
    return parts.join();
  },
};

async function endsAfter(req, action) {
  let ends = false;
  req.on('data', action).on('end', () => (ends = true));
  await once(req, 'data');
  await sleep(10);
  return ends ? 'ends' : 'does not end';
}

const HEAD = 'POST / HTTP/1.1\r\nHost: a\r\n';
const arrivals = {
  together: [`${HEAD}Content-Length: 5\r\n\r\nhello`],
  apart: [`${HEAD}Content-Length: 5\r\n\r\n`, 'hello'],
  chunked: [`${HEAD}Transfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n`],
};

const server = http.createServer().listen(0, '127.0.0.1', async () => {
  for (const [name, handle] of Object.entries(handlers)) {
    for (const [arrival, [first, second]] of Object.entries(arrivals)) {
      const client = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
      client.write(first);
      const result = await new Promise((resolve) =>
        server.once('request', (req, res) => {
          resolve(handle(req, res));
          if (second) client.write(second);
        }),
      );
      console.log(`${name}, ${arrival}: ${result}`);
      client.destroy();
    }
  }

  const client = net.connect(server.address().port, '127.0.0.1');
  client.write(arrivals.together[0]);
  const [req, res] = await once(server, 'request');
  await text(req);
  client.destroy();
  await once(res, 'close');
  console.log(`a signal that is first read after the client has gone is aborted: ${req.signal.aborted}`);
  server.close();
});
