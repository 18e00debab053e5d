// The server under soak: Express and WebSockets on plain HTTP, Fastify on TLS, and HTTP/2. Its folder is the working
// directory. It prints its ports, and after each SIGUSR2 what its heap holds, as lines of JSON.

const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const { pipeline } = require('node:stream/promises');
const v8 = require('node:v8');
const { Worker } = require('node:worker_threads');
const compression = require('compression');
const express = require('express');
const fastify = require('fastify');
const { WebSocketServer } = require('ws');

const identity = { key: process.env.KEY, cert: process.env.CERT };
const say = (what) => fs.writeSync(1, `${JSON.stringify({ pid: process.pid, ...what })}\n`);
const ignore = () => {};

const COMPRESSOR = `
  const { parentPort, workerData } = require('node:worker_threads');
  const zlib = require('node:zlib');
  const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: 5 };
  const again = () => zlib.brotliCompress(workerData, { params }, (_, bytes) => again(parentPort.postMessage(bytes)));
  again();`;

/** The worker is still busy when it is ended. */
async function compressInWorker(bytes) {
  const worker = new Worker(COMPRESSOR, { eval: true, workerData: bytes });
  const [compressed] = await once(worker, 'message');
  await worker.terminate();
  return Buffer.from(compressed);
}

async function throughFile(request, response) {
  const name = randomUUID();
  try {
    await pipeline(request, fs.createWriteStream(name, { fd: fs.openSync(name, 'w') }));
    await pipeline(fs.createReadStream(name), response);
  } catch {
    response.destroy();
  } finally {
    await fs.promises.rm(name);
  }
}

function startPlain() {
  const server = express()
    .post('/json', express.json(), (request, response) => response.json(request.body))
    .post('/echo', (request, response) => pipeline(request, response).catch(ignore))
    .post('/through-file', throughFile)
    .post('/worker', express.raw({ type: () => true }), async ({ body }, response) => {
      response.end(await compressInWorker(body));
    })
    .get('/file', (_, response) => response.sendFile('large', { root: '.' }, ignore))
    .get('/gzip/:text', compression(), ({ params }, response) => response.type('text').send(params.text.repeat(999)))
    .listen(0, '127.0.0.1');
  new WebSocketServer({ server, perMessageDeflate: true }).on('connection', (socket) => {
    socket.on('error', ignore).on('message', (message) => socket.send(message));
  });
  return once(server, 'listening').then(() => server);
}

async function startSecure() {
  const app = fastify({ https: identity })
    .post('/json', async ({ body }) => body)
    .get('/file', (_, reply) => reply.send(fs.createReadStream('large')));
  await app.listen({ port: 0, host: '127.0.0.1' });
  return app.server;
}

function startHttp2() {
  const server = http2.createSecureServer(identity).on('stream', (stream, headers) => {
    stream.on('error', ignore);
    if (stream.destroyed) return;
    if (headers[':path'] === '/file') return stream.respondWithFile('large');
    stream.respond();
    stream.pipe(stream);
  });
  return once(server.listen(0, '127.0.0.1'), 'listening').then(() => server);
}

process.on('SIGUSR2', () => {
  const young = v8.getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').physical_space_size;
  // The second collection ends the first one's sweeping of buffers.
  gc();
  gc();
  const { heapUsed, external } = process.memoryUsage();
  say({ held: heapUsed + external, young });
});

(async () => {
  const ports = {};
  for (const [name, start] of Object.entries({ plain: startPlain, secure: startSecure, http2: startHttp2 })) {
    ports[name] = (await start()).address().port;
  }
  say({ ports });
})();
