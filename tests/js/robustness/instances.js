// Live objects whose methods are called. Each maker gets `keep`, which takes whatever must be closed afterwards.

const childProcess = require('node:child_process');
const crypto = require('node:crypto');
const dgram = require('node:dgram');
const dns = require('node:dns');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const hooks = require('node:perf_hooks');
const stream = require('node:stream');
const tls = require('node:tls');
const v8 = require('node:v8');
const vm = require('node:vm');
const threads = require('node:worker_threads');
const zlib = require('node:zlib');
const { file, identity, keys } = require('./samples.js');
const { doomed } = require('./values.js');

const host = '127.0.0.1';
const ignore = () => {};
const first = async (emitter, event) => (await once(emitter, event))[0];

async function listening(keep, server) {
  await once(keep(server).on('connection', keep).listen(0, host), 'listening');
  return server;
}
const where = (server) => ({ host, port: server.address().port, ca: identity.cert });

async function sockets(keep, module, event) {
  const server = await listening(keep, module.createServer(identity));
  const client = keep(module.connect(where(server)));
  return { client, accepted: keep(await first(server, event)) };
}

async function exchange(keep) {
  const server = await listening(keep, http.createServer());
  const sent = keep(http.request({ ...where(server), method: 'POST', agent: false }));
  sent.write('body');
  const [request, response] = await once(server, 'request');
  return { sent, request, response };
}

async function streams(keep, event = 'stream') {
  const server = await listening(keep, http2.createServer());
  const client = keep(http2.connect(`http://${host}:${where(server).port}`));
  const sent = keep(client.request({ ':method': 'POST' }));
  const [accepted, response] = await once(server.on('stream', keep), event);
  return { client, sent, accepted, response };
}

async function bound(keep) {
  const socket = keep(dgram.createSocket('udp4'));
  await once(socket.bind(0, host), 'listening');
  return socket;
}

function controllerOf(Stream, options) {
  let controller;
  const start = (given) => {
    controller = given;
  };
  const made = new Stream({ ...options, start });
  return { made, controller };
}

const cipher = (make, name, nonce, options) => () =>
  make(name, Buffer.alloc(32), nonce ? Buffer.alloc(nonce) : null, options);
const busy = (Codec) => () => {
  const codec = new Codec().resume();
  codec.write(doomed(1 << 16));
  return codec;
};
const withKeys = (exchanger) => exchanger.generateKeys() && exchanger;

module.exports = {
  network: {
    'net.Server': (keep) => listening(keep, net.createServer()),
    'net.Socket': async (keep) => (await sockets(keep, net, 'connection')).accepted,
    'connecting net.Socket': async (keep) => net.connect(where(await listening(keep, net.createServer()))),
    BoundSocket: () => new net.BoundSocket({ host }),
    'dgram.Socket': bound,
    'connected dgram.Socket': async (keep) => {
      const socket = await bound(keep);
      await new Promise((resolve) => socket.connect(socket.address().port, host, resolve));
      return socket;
    },
    Resolver: () => new dns.Resolver({ timeout: 1, tries: 1 }),
    'promises.Resolver': () => new dns.promises.Resolver({ timeout: 1, tries: 1 }),
  },
  tls: {
    'tls.Server': (keep) => listening(keep, tls.createServer(identity)),
    'accepted TLSSocket': async (keep) => (await sockets(keep, tls, 'secureConnection')).accepted,
    'client TLSSocket': async (keep) => (await sockets(keep, tls, 'secureConnection')).client,
    'TLSSocket on a duplex': () => new tls.TLSSocket(stream.duplexPair()[0]),
    SecureContext: () => tls.createSecureContext(identity),
    'its context': () => tls.createSecureContext(identity).context,
    'https.Server': (keep) => listening(keep, https.createServer(identity)),
  },
  http: {
    'http.Server': (keep) => listening(keep, http.createServer()),
    ClientRequest: async (keep) => (await exchange(keep)).sent,
    IncomingMessage: async (keep) => (await exchange(keep)).request,
    ServerResponse: async (keep) => (await exchange(keep)).response,
    "a request's socket": async (keep) => (await exchange(keep)).request.socket,
    WebSocket: async (keep) => new WebSocket(`ws://${host}:${where(await listening(keep, http.createServer())).port}`),
  },
  http2: {
    Http2Server: (keep) => listening(keep, http2.createServer()),
    Http2SecureServer: (keep) => listening(keep, http2.createSecureServer(identity)),
    ClientHttp2Session: async (keep) => (await streams(keep)).client,
    ServerHttp2Session: async (keep) => (await streams(keep)).accepted.session,
    ClientHttp2Stream: async (keep) => (await streams(keep)).sent,
    ServerHttp2Stream: async (keep) => (await streams(keep)).accepted,
    Http2ServerRequest: async (keep) => (await streams(keep, 'request')).accepted,
    Http2ServerResponse: async (keep) => (await streams(keep, 'request')).response,
  },
  crypto: {
    GCM: cipher(crypto.createCipheriv, 'aes-256-gcm', 12),
    CCM: cipher(crypto.createDecipheriv, 'aes-256-ccm', 12, { authTagLength: 16 }),
    CBC: cipher(crypto.createDecipheriv, 'aes-256-cbc', 16),
    'key wrap': cipher(crypto.createCipheriv, 'id-aes256-wrap', 8),
    Mac: () => crypto.createMac('hmac', Buffer.alloc(32), { digest: 'sha256' }),
    Sign: () => crypto.createSign('sha256'),
    Verify: () => crypto.createVerify('sha256'),
    DiffieHellman: () => withKeys(crypto.createDiffieHellman(crypto.getDiffieHellman('modp1').getPrime())),
    DiffieHellmanGroup: () => withKeys(crypto.getDiffieHellman('modp1')),
    ECDH: () => withKeys(crypto.createECDH('prime256v1')),
    'private key': () => keys.ec.privateKey,
    'public key': () => keys.rsa.publicKey,
    'secret key': () => crypto.createSecretKey(doomed(32)),
    CryptoKey: () => crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, true, ['encrypt']),
    X509Certificate: () => new crypto.X509Certificate(identity.cert),
  },
  files: {
    FileHandle: () => fs.promises.open(file(), 'r+'),
    Dir: () => fs.opendirSync('.'),
    Dirent: () => file() && fs.readdirSync('.', { withFileTypes: true })[0],
    BigIntStats: () => fs.statSync('.', { bigint: true }),
    FSWatcher: () => fs.watch(file()),
    StatWatcher: () => fs.watchFile(file(), ignore),
    ReadStream: () => fs.createReadStream(file()),
    WriteStream: () => fs.createWriteStream(file()),
    Utf8Stream: () => new fs.Utf8Stream({ dest: file() }),
    "a file's Blob": () => fs.openAsBlob(file()),
    Deflate: busy(zlib.Deflate),
    BrotliCompress: busy(zlib.BrotliCompress),
    ZstdDecompress: busy(zlib.ZstdDecompress),
  },
  threads: {
    Worker: () =>
      new threads.Worker('setInterval(() => {}, 1)', { eval: true, resourceLimits: { codeRangeSizeMb: 8 } }),
    MessagePort: () => new MessageChannel().port1,
    BroadcastChannel: () => new BroadcastChannel('name'),
    ChildProcess: () => childProcess.spawn('cat', { stdio: ['pipe', 'pipe', 'pipe', 'ipc'] }),
  },
  engine: {
    SourceTextModule: () => new vm.SourceTextModule('import "a"; export default 1'),
    'linked SyntheticModule': async () => {
      const module = new vm.SyntheticModule(['a'], ignore);
      await module.link(ignore);
      return module;
    },
    'CPU profile': () => v8.startCpuProfile(),
    'heap profile': () => v8.startHeapProfile(),
    'event loop delay': () => hooks.monitorEventLoopDelay(),
    PerformanceMeasure: () => performance.measure('name'),
    Timeout: () => setTimeout(ignore, 1),
    Immediate: () => setImmediate(ignore),
    AsyncHook: () => require('node:async_hooks').createHook({ init: ignore }),
    AsyncResource: () => new (require('node:async_hooks').AsyncResource)('name'),
    Channel: () => require('node:diagnostics_channel').channel('name'),
    TracingChannel: () => require('node:diagnostics_channel').tracingChannel('name'),
    SourceMap: () => new (require('node:module').SourceMap)({ version: 3, sources: ['a'], mappings: 'AAAA' }),
    require: () => require('node:module').createRequire('/fenced/'),
    Interface: () => require('node:readline').createInterface(new stream.PassThrough(), new stream.PassThrough()),
    Console: () => new console.Console(new stream.PassThrough().resume()),
  },
  web: {
    AbortSignal: () => new AbortController().signal,
    Event: () => new CustomEvent('name'),
    MessageEvent: () => new MessageEvent('name'),
    File: () => new File([doomed(64)], 'name'),
    Request: () => new Request(`http://${host}/`, { method: 'POST', body: doomed(64) }),
    Response: () => new Response(doomed(64)),
    reader: () => new Blob(['text']).stream().getReader(),
    'BYOB reader': () => new Blob(['text']).stream().getReader({ mode: 'byob' }),
    writer: () => new CompressionStream('gzip').writable.getWriter(),
    'readable controller': () => controllerOf(ReadableStream).controller,
    'byte controller': () => controllerOf(ReadableStream, { type: 'bytes' }).controller,
    'writable controller': () => controllerOf(WritableStream).controller,
    'transform controller': () => controllerOf(TransformStream).controller,
    'BYOB request': () => {
      const { made, controller } = controllerOf(ReadableStream, { type: 'bytes' });
      made.getReader({ mode: 'byob' }).read(new Uint8Array(8));
      return controller.byobRequest;
    },
  },
};
