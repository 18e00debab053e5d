// The application of the mixed run. A release calls this with its version and, if it is broken, its fault.
// It writes each request to the file JOURNAL before it does anything else with it.

const fs = require('node:fs');
const { once } = require('node:events');
const { createAdapter } = require('@socket.io/redis-adapter');
const express = require('express');
const session = require('express-session');
const Redis = require('ioredis');
const { Pool } = require('pg');
const { Server } = require('socket.io');

const { JOURNAL, PORTS, REDIS_URL, KEY: key, CERT: cert } = process.env;
const note = (kind, value) => fs.appendFileSync(JOURNAL, `${JSON.stringify([kind, value, process.pid, Date.now()])}\n`);
const block = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Takes 150 MB of the heap in 4 s. It stops there, since a broken reload can keep a recycling waiting for longer. */
function leak() {
  if (globalThis.leaked) return;
  globalThis.leaked = [];
  const timer = setInterval(() => {
    if (globalThis.leaked.push(Array.from({ length: 60 }, () => Array(8 << 10).fill(0.5))) === 40) clearInterval(timer);
  }, 100);
}

class RedisStore extends session.Store {
  constructor(redis) {
    super();
    this.redis = redis;
  }

  get(id, done) {
    this.redis.get(id).then((text) => done(null, JSON.parse(text)), done);
  }

  set(id, value, done) {
    this.redis.set(id, JSON.stringify(value)).then(() => done(), done);
  }

  destroy(id, done) {
    this.redis.del(id).then(() => done(), done);
  }
}

function routes(redis, work) {
  const router = express.Router();
  router.use('/:action/:id{/:amount}', (request, _response, next) => {
    const { action, id, amount } = request.params;
    note('began', Number(id));
    if (action === 'crash' || action === 'hang') note('dies', action);
    if (action === 'hang') block(Infinity);
    if (action === 'stall') block(Number(amount));
    if (action === 'leak') leak();
    // Express would catch an error that was thrown here.
    if (action === 'crash') setImmediate(() => JSON.parse('a bug'));
    else next();
  });
  router.use(session({ store: new RedisStore(redis), secret: 'mixed', resave: false, saveUninitialized: false }));
  router.use('/:action/:id', async (request, response) => {
    let size = 0;
    for await (const chunk of request) size += chunk.length;
    request.session.visits = (request.session.visits ?? 0) + 1;
    const { action, id } = request.params;
    const done = await work(Number(id), action === 'query' ? 0.05 : 0);
    if (action === 'report') block(150);
    const answer = JSON.stringify({ ...done, size, visits: request.session.visits });
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': answer.length });
    response.end(answer);
  });
  return router;
}

module.exports = async function start(version, fault) {
  if (fault === 'throws') throw new Error('this release is broken');
  const redis = new Redis(REDIS_URL);
  const database = new Pool({ max: 3 });
  await Promise.all([redis.ping(), database.query('SELECT 1')]);
  if (fault === 'never listens') return;

  async function work(id, seconds = 0) {
    await database.query('INSERT INTO runs SELECT $1::integer FROM pg_sleep($2)', [id, seconds]);
    return { id, version };
  }
  const router = routes(redis, work);
  const app = express().use(router);
  // An Express application gives its messages HTTP/1's prototypes, so HTTP/2 gets its router alone.
  const overHttp2 = (request, response) => router(request, response, (error) => response.stream.destroy(error));
  const servers = {
    http: require('node:http').createServer(app),
    https: require('node:https').createServer({ key, cert }, app),
    http2: require('node:http2').createSecureServer({ key, cert }, overHttp2),
  };
  for (const name of ['https', 'http2']) {
    servers[name].on('connection', (socket) => note('holds', `${name} ${socket.remotePort}`));
  }

  const io = new Server(servers.http, { adapter: createAdapter(redis, redis.duplicate()), transports: ['websocket'] });
  io.on('connection', (socket) => {
    note('holds', `socket.io ${socket.id}`);
    socket.on('work', async (id, answer) => {
      note('began', id);
      io.emit('news', id);
      answer(await work(id));
    });
  });
  process.on('SIGTERM', () => {
    // Clients finish what they have begun, and then connect again.
    const dismiss = () => (io.engine.clientsCount === 0 ? process.exit() : io.local.emit('leaving'));
    dismiss();
    setInterval(dismiss, 50);
  });

  for (const [name, port] of Object.entries(JSON.parse(PORTS))) {
    await once(servers[name].listen(port, '127.0.0.1'), 'listening');
    if (fault === 'opens one port') return;
  }
  if (fault === 'dies after listening') process.exit(3);
};
