// The servers and clients that programs act on. These are the names of their objects, where N counts exchanges:
//
//   client, server        the two ends of a connection: sockets, or HTTP/2 sessions
//   requestN, responseN   a client's messages; in HTTP/2, requestN is its stream
//   reqN, resN, streamN   a server's messages, or its HTTP/2 stream
//   clientTcp, serverTcp  the sockets under an HTTP/2 session
//   dialer, listener      what opens connections and exchanges, and the server itself

const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const tls = require('node:tls');
const { describe, exchange } = require('./stage');

const numberIn = (path) => path.slice(1);

function addSocket(stage, name, socket) {
  stage.cleanups.push(() => socket.destroy());
  // An HTTP client may open several connections. Only the first has a part in the program.
  if (stage.actors.has(name)) socket.on('error', () => {});
  else stage.add(name, 'socket', socket).read().report('arrives');
}

function addExchange(stage, request, response) {
  const number = numberIn(request.url);
  response.sendDate = false;
  stage.add(`res${number}`, 'outgoing', response);
  const actor = stage.add(`req${number}`, 'incoming', request);
  if (!stage.program.options.ignoresBodies) actor.read();
  actor.report('arrives');
}

// Each server is made by a function of its settings and of `host`, whose `stage` is the program that it now serves.

function socketServer(host, { credentials, serverHalfOpen }) {
  const settings = { noDelay: true, allowHalfOpen: serverHalfOpen, ...credentials };
  const server = (credentials ? tls : net).createServer(settings, (socket) => addSocket(host.stage, 'server', socket));
  return server.on('tlsClientError', (error) => host.report('tlsClientError', describe(error)));
}

function httpServer(host, { credentials, takesUpgrades }) {
  const settings = { keepAliveTimeout: 60_000, ...credentials };
  const server = (credentials ? https : http).createServer(settings, (...both) => addExchange(host.stage, ...both));
  if (!takesUpgrades) return server;
  return server.on('upgrade', (_request, socket, head) => {
    if (head.length > 0) socket.unshift(head);
    addSocket(host.stage, 'server', socket);
  });
}

function http2Server(host, { compatible }) {
  const server = http2.createServer({ noDelay: true });
  server.prependListener('connection', (socket) => addCarrier(host.stage, 'serverTcp', socket));
  server.on('session', (session) => host.stage.add('server', 'session', session).report('arrives'));
  if (compatible) return server.on('request', (...both) => addExchange(host.stage, ...both));
  return server.on('stream', (stream, headers) => {
    const actor = host.stage.add(`stream${numberIn(headers[':path'])}`, 'stream', stream);
    if (!host.stage.program.options.ignoresBodies) actor.read();
    actor.report('arrives');
  });
}

function addCarrier(stage, name, socket) {
  stage.cleanups.push(() => socket.destroy());
  stage.add(name, 'tool', socket);
  return socket;
}

// Each client is the `dialer` of a stage.

function socketClient(stage, target) {
  return {
    connect() {
      const settings = { ...target, allowHalfOpen: stage.program.options.clientHalfOpen };
      addSocket(stage, 'client', (target.secureContext ? tls : net).connect(settings).setNoDelay(true));
    },
  };
}

/** Gives each exchange an async context and a signal of its own. */
function requester(stage, open) {
  const controllers = {};
  return {
    request(number, method, headers) {
      controllers[number] = new AbortController();
      const signal = stage.program.options.hasSignals ? controllers[number].signal : undefined;
      exchange.run(`${number}`, open, number, { method, headers, signal });
    },
    abort: (number) => controllers[number]?.abort(),
  };
}

function httpClient(stage, target) {
  const { keepAlive, maxSockets } = stage.program.options;
  const { Agent, request: send } = target.secureContext ? https : http;
  const agent = new Agent({ keepAlive, maxSockets, noDelay: true, ...target });
  stage.cleanups.push(() => agent.destroy());
  return requester(stage, (number, settings) => {
    const headers = { host: 'a', ...settings.headers };
    const request = send({ ...target, ...settings, headers, agent, path: `/${number}` });
    stage.cleanups.unshift(() => request.destroy());
    stage.add(`request${number}`, 'outgoing', request).guardsContext = true;
    request.on('response', (response) => {
      const actor = stage.add(`response${number}`, 'incoming', response).read();
      actor.guardsContext = true;
      actor.report('arrives', `${response.statusCode} ${response.rawHeaders.join(' ')}`);
    });
    request.on('upgrade', (_response, socket, head) => {
      if (head.length > 0) socket.unshift(head);
      addSocket(stage, 'client', socket);
    });
  });
}

function http2Client(stage, target) {
  let session;
  return {
    connect() {
      const createConnection = () => addCarrier(stage, 'clientTcp', net.connect(target));
      session = http2.connect('http://a', { createConnection });
      stage.add('client', 'session', session);
    },
    ...requester(stage, (number, { method, signal }) => {
      const stream = session?.request({ ':method': method, ':path': `/${number}` }, { signal });
      if (stream) stage.add(`request${number}`, 'stream', stream).read();
    }),
  };
}

module.exports = {
  tcp: { server: socketServer, client: socketClient },
  http: { server: httpServer, client: httpClient },
  'http server': { server: httpServer, client: socketClient },
  'http client': { server: socketServer, client: httpClient },
  http2: { server: http2Server, client: http2Client },
};
