// However a TLS connection fails, and whichever API made it, each object reports one error and closes once.
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const tls = require('node:tls');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { issue } = require('../js/support/certificates.js');

const { key, cert, ca } = issue({ altNames: ['127.0.0.1'] });
const afterHello = (act) => net.createServer((socket) => socket.on('error', () => {}).once('data', () => act(socket)));
const secure = (act, options) =>
  tls.createServer({ key, cert, ...options }, (socket) => act(socket.on('error', () => {})));

const servers = {
  'hangs up': [() => afterHello((socket) => socket.end())],
  'hangs up at once': [
    () =>
      net.createServer((socket) =>
        socket
          .on('error', () => {})
          .resume()
          .end(),
      ),
  ],
  resets: [() => afterHello((socket) => socket.resetAndDestroy())],
  'speaks HTTP': [() => afterHello((socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'))],
  'sends half a record': [() => afterHello((socket) => socket.end(Buffer.from([22, 3, 3, 0, 90, 2])))],
  'is not trusted': [() => secure(() => {}), { ca: undefined }],
  'has another name': [() => secure(() => {}), { servername: 'other.test' }],
  'has another version': [() => secure(() => {}, { maxVersion: 'TLSv1.2' }), { minVersion: 'TLSv1.3' }],
  'wants a certificate': [() => secure(() => {}, { requestCert: true, maxVersion: 'TLSv1.2' })],
};

const clients = {
  tls: (options) => tls.connect(options).resume(),
  'tls with a write': (options) => tls.connect(options).resume().end('x'),
  'tls over a socket': (options) =>
    tls.connect({ ...options, socket: net.connect(options).on('error', () => {}) }).resume(),
  https: (options) => https.get({ ...options, agent: false }),
  'https with a body': (options) => https.request({ ...options, method: 'POST' }).end(Buffer.alloc(1 << 20)),
  http2: (options) => http2.connect(`https://${options.host}:${options.port}`, options),
};

const strangers = {
  'hangs up': (options) => net.connect(options).end(),
  'speaks HTTP': (options) => net.connect(options).end('GET / HTTP/1.1\r\n\r\n'),
  'resets in a record': (options) => {
    const socket = net.connect(options, () => socket.write(Buffer.from([22, 3, 1]), () => socket.resetAndDestroy()));
    return socket;
  },
  'does not trust it': (options) => tls.connect(options),
};

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port };
}

function tally(emitter, ...names) {
  const seen = [];
  for (const name of names) emitter.on(name, () => seen.push(name));
  return seen;
}

async function main() {
  const reports = [];
  for (const [fault, [create, options]] of Object.entries(servers)) {
    const target = await listening(create());
    for (const [name, connect] of Object.entries(clients)) {
      const client = connect({ ...target, ca, ...options });
      reports.push([`${name}, server ${fault}:`, tally(client, 'error', 'close')]);
      await new Promise((resolve) => client.on('close', resolve));
    }
  }
  for (const [name, create] of Object.entries({ tls: tls.createServer, https: https.createServer })) {
    for (const [fault, connect] of Object.entries(strangers)) {
      const server = create({ key, cert });
      reports.push([`${name} server, client ${fault}:`, tally(server, 'tlsClientError', 'clientError')]);
      server.on('tlsClientError', (_error, socket) => socket.destroy());
      connect(await listening(server))
        .on('error', () => {})
        .resume();
      await once(server, 'tlsClientError');
    }
  }
  await sleep(100);
  for (const [name, seen] of reports) console.log(name, seen.join());
  process.exit();
}
main();
