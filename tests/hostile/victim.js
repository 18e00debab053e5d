// The server that floods are aimed at, in a process of its own. It has the default limits, and shorter timeouts.

const fs = require('node:fs');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const { Readable, pipeline } = require('node:stream');

const BLOCK = Buffer.alloc(64 * 1024, 'a');
const PAGE = 'a'.repeat(8 * 1024);

function* blocks(count) {
  for (let i = 0; i < count; i++) yield BLOCK;
}

async function countBytes(request) {
  let size = 0;
  for await (const piece of request) size += piece.length;
  return size;
}

let bodies = 0;

// A new one each time, so that what waits to be sent takes memory. V8 would let 64 MB of dropped ones
// pile up, which is no measure of what the server holds.
function freshBody() {
  if (++bodies % 64 === 0) gc({ type: 'minor' });
  return Buffer.alloc(BLOCK.length * 4, 'a');
}

function answer(request, response) {
  const [, route, count] = request.url.split('/');
  const ignore = () => {};
  if (route === 'ok') response.end('ok');
  else if (route === 'page') response.end(PAGE);
  else if (route === 'upload') countBytes(request).then((size) => response.end(`${size}`), ignore);
  else if (route === 'download')
    pipeline(Readable.from(blocks(Number(count)), { objectMode: false }), response, ignore);
  else response.end(freshBody());
}

process.once('message', ({ protocol, address, timeout, credentials }) => {
  const options = {
    ...credentials,
    connectionsCheckingInterval: Math.ceil(timeout / 4),
    handshakeTimeout: timeout,
    headersTimeout: timeout,
    keepAliveTimeout: timeout,
    keepAliveTimeoutBuffer: 0,
    requestTimeout: timeout * 2,
    sendTimeout: timeout,
  };
  const server = { http, https, http2 }[protocol].createServer(options, answer);
  const counts = { accepted: 0, open: 0, mostOpen: 0 };
  server.on('connection', (socket) => {
    counts.accepted++;
    counts.mostOpen = Math.max(counts.mostOpen, ++counts.open);
    socket.on('close', () => counts.open--);
  });
  server.listen({ ...address, backlog: 4096 }, () => process.send({ port: server.address().port }));
  // Not maxRSS, which starts at the size of the parent.
  const peak = () => fs.readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024;
  process.on('message', () => process.send({ ...counts, peakMegabytes: peak() }));
});
process.on('disconnect', () => process.exit());
