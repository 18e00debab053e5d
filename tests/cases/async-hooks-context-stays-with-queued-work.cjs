// A context kept by createHook(), as cls-hooked keeps it, stays with work that has to wait for its turn.
const { createHook, executionAsyncId, AsyncResource } = require('node:async_hooks');
const dns = require('node:dns');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const tls = require('node:tls');
const { Worker } = require('node:worker_threads');
const zlib = require('node:zlib');

const contexts = new Map();
const current = () => contexts.get(executionAsyncId());
createHook({ init: (id) => contexts.set(id, current()) }).enable();

function within(context, task) {
  const resource = new AsyncResource('context');
  contexts.set(resource.asyncId(), context);
  return new Promise((resolve) => resource.runInAsyncScope(() => task(() => resolve(current()))));
}

(async () => {
  const server = http
    .createServer((req, res) => (req.url === '/' ? res.end('a') : req.socket.resetAndDestroy()))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  const target = { host: 'localhost', family: 4, port: server.address().port };
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const tasks = {
    lookup: (done) => dns.lookup('localhost', done),
    connect(done) {
      const socket = net.connect(target, () => done(socket.destroy()));
    },
    response: (done) => http.get({ ...target, agent }, (res) => done(res.resume())),
    'end of a response': (done) => http.get({ ...target, agent }, (res) => res.resume().on('end', done)),
    'error on a reused socket'(done) {
      const path = current() % 2 === 0 ? '/reset' : '/';
      http.get({ ...target, path, agent }, (res) => done(res.resume())).on('error', done);
    },
    fetch: (done) =>
      fetch(`http://127.0.0.1:${target.port}`)
        .then((res) => res.text())
        .then(done),
    'failed handshake': (done) => tls.connect(target).on('error', done),
    worker: (done) => new Worker('', { eval: true }).on('exit', done),
    file: (done) => fs.readFile(__filename, done),
    gzip: (done) => zlib.gzip(Buffer.alloc(100_000), done),
  };
  for (const [name, task] of Object.entries(tasks))
    console.log(name, ...(await Promise.all([1, 2, 3, 4, 5, 6].map((context) => within(context, task)))));
  server.close();
  server.closeAllConnections();
})();
