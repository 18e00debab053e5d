// The users of the mixed run. None sends a numbered request twice.

const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const tls = require('node:tls');
const { io } = require('socket.io-client');
const { pipelining } = require('./pipeline.js');

const host = '127.0.0.1';
const PATIENCE = 60_000;

// A sender takes a record { id, path, body, cookie }, and notes in its `connection` what carried it.

async function readAnswer(status, headers, body) {
  const content = await text(body);
  return { ...(status === 200 && JSON.parse(content)), status, cookie: headers['set-cookie']?.[0] };
}

function overHttp1({ request: start, Agent }, options) {
  const agent = new Agent({ keepAlive: true });
  return async (record) => {
    const { path, body, cookie } = record;
    const signal = AbortSignal.timeout(PATIENCE);
    const request = start({ ...options, host, agent, path, signal, method: 'POST', headers: { cookie } }).end(body);
    request.on('socket', (socket) => {
      record.connection = socket.localPort;
      record.isOnNewConnection = !request.reusedSocket;
      if (socket.connecting) socket.once('connect', () => (record.connection = socket.localPort));
    });
    const [response] = await once(request, 'response');
    return readAnswer(response.statusCode, response.headers, response);
  };
}

function overHttp2(port, ca) {
  let session;
  let carrier;
  return async (record) => {
    if (!session || session.closed || session.destroyed) {
      const socket = tls.connect({ host, port, ca, ALPNProtocols: ['h2'] });
      const made = {};
      socket.once('connect', () => (made.port = socket.localPort));
      carrier = made;
      session = http2.connect(`https://${host}:${port}`, { createConnection: () => socket }).on('error', () => {});
    }
    const used = carrier;
    const headers = { ':method': 'POST', ':path': record.path, cookie: record.cookie };
    const stream = session.request(headers, { signal: AbortSignal.timeout(PATIENCE) }).end(record.body);
    try {
      const answer = await new Promise((resolve, reject) => {
        stream.on('response', resolve).on('error', (error) => reject(error.cause ?? error));
        stream.on('close', () => reject(new Error(`closed with ${stream.rstCode}`)));
      });
      return await readAnswer(answer[':status'], answer, stream);
    } finally {
      record.connection = used.port;
    }
  };
}

/** `isOver` says when to stop trying to connect. */
function overSocketIo(port, isOver) {
  let socket;
  let isLeaving = false;
  let isBusy = false;
  async function connect() {
    isLeaving = false;
    socket = io(`http://${host}:${port}`, { transports: ['websocket'], reconnection: false, forceNew: true });
    socket.on('leaving', function () {
      isLeaving = true;
      if (!isBusy) this.disconnect();
    });
    // A handshake is no numbered request, and Socket.IO tries one again.
    const isConnected = await new Promise((resolve) => {
      socket.once('connect', () => resolve(true));
      for (const failure of ['connect_error', 'disconnect']) socket.once(failure, () => resolve(false));
    });
    if (!isConnected && isOver()) throw Object.assign(new Error('no server'), { code: 'ECONNREFUSED' });
  }
  return async (record) => {
    while (!socket?.connected) await connect();
    record.connection = socket.id;
    isBusy = true;
    try {
      return { ...(await socket.timeout(PATIENCE).emitWithAck('work', record.id)), status: 200 };
    } finally {
      isBusy = false;
      if (isLeaving) socket.disconnect();
    }
  };
}

/** Returns a function for each protocol, which makes a sender. Users share their HTTP connections. */
exports.protocols = (ports, ca, isOver) => {
  const shared = {
    http: overHttp1(http, { port: ports.http }),
    https: overHttp1(https, { port: ports.https, ca }),
    http2: overHttp2(ports.http2, ca),
  };
  return {
    ...Object.fromEntries(Object.entries(shared).map(([name, send]) => [name, () => send])),
    'socket.io': () => overSocketIo(ports.http, isOver),
  };
};

/** The same, for senders that pipeline. Each has a connection of its own. */
exports.pipelines = (ports, ca) => ({
  http: () => pipelining(() => net.connect(ports.http, host)),
  https: () => pipelining(() => tls.connect({ host, port: ports.https, ca })),
});
