// Work for a worker. Each goes on for ever, and spends its time in one part of the runtime. KEY and CERT in the
// environment are for 127.0.0.1.

module.exports = {
  loop: () => {
    for (;;);
  },
  'Atomics.wait': () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  microtasks: async () => {
    for (;;) await null;
  },
  vm: () => {
    for (;;) require('node:vm').runInNewContext('[1, 2].map(String)', {}, { timeout: 1000 });
  },
  files: async () => {
    const fs = require('node:fs');
    fs.watch(process.execPath);
    globalThis.kept = await fs.promises.open(process.execPath);
    for (;;) {
      fs.open(process.execPath, (_, fd) => fs.close(fd));
      await (await fs.promises.opendir('/')).close();
    }
  },
  'compression and hashes': async () => {
    const { promisify } = require('node:util');
    const crypto = require('node:crypto');
    for (;;) {
      crypto.createHash('sha256').update(await promisify(require('node:zlib').gzip)(crypto.randomBytes(9999)));
      await promisify(crypto.pbkdf2)('a', 'b', 50, 8, 'sha1');
    }
  },
  serialisers: () => {
    const v8 = require('node:v8');
    v8.startCpuProfile();
    v8.startHeapProfile();
    new v8.GCProfiler().start();
    const kept = [new v8.Serializer(), new v8.Deserializer(v8.serialize({ a: {} }))];
    kept[0].writeValue({ a: [] });
    kept[1].readHeader();
    kept[1].readValue();
    for (;;) {
      const { port1 } = new MessageChannel();
      structuredClone([new Blob(['x']), port1, v8.deserialize(v8.serialize(Buffer.alloc(9)))], { transfer: [port1] });
    }
  },
  sockets: () => {
    const http = require('node:http');
    require('node:dgram').createSocket('udp4').bind(0, '127.0.0.1');
    new (require('node:dns').Resolver)();
    const lookUp = () => require('node:dns').lookup('localhost', lookUp);
    lookUp();
    require('node:perf_hooks').monitorEventLoopDelay().enable();
    const server = http.createServer((_, response) => response.end('x'.repeat(99_999)));
    const ask = () =>
      http.get({ host: '127.0.0.1', port: server.address().port }, (reply) => reply.resume().on('end', ask));
    server.listen(0, '127.0.0.1', () => [ask(), ask()]);
  },
  'children and workers': ({ Worker }) => {
    require('node:child_process').spawn('cat');
    const next = () => new Worker('', { eval: true }).on('exit', next);
    new Worker('for (;;);', { eval: true });
    next();
  },
  'TLS and HTTP/2': () => {
    const http2 = require('node:http2');
    const { KEY: key, CERT: cert } = process.env;
    const server = http2.createSecureServer({ key, cert }, (request, response) => request.pipe(response));
    server.listen(0, '127.0.0.1', () => {
      const { port } = server.address();
      const session = http2.connect(`https://127.0.0.1:${port}`, { ca: cert });
      const ask = () => session.request({ ':method': 'POST' }).end(Buffer.alloc(99_999)).resume().on('end', ask);
      ask();
      session.request({ ':method': 'POST' }).write(Buffer.alloc(999_999));
      require('node:net')
        .connect(port, '127.0.0.1')
        .write(Buffer.of(22, 3, 1, 2, 0));
    });
  },
  'keys and codecs': () => {
    const crypto = require('node:crypto');
    const zlib = require('node:zlib');
    globalThis.kept = [
      crypto.createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12)),
      crypto.createPrivateKey(process.env.KEY),
      crypto.createECDH('prime256v1'),
      new crypto.X509Certificate(process.env.CERT),
      new TextDecoder('gbk'),
      new (require('node:net').BlockList)(),
      require('node:perf_hooks').createHistogram(),
    ];
    for (const name of ['Gzip', 'BrotliCompress', 'ZstdCompress']) {
      const codec = new zlib[name]().resume();
      const feed = () => codec.write(crypto.randomBytes(9999), () => codec.flush(feed));
      feed();
    }
    const generate = () => crypto.generateKeyPair('ed25519', generate);
    generate();
  },
  'ports, locks and modules': async ({ locks }) => {
    const { port1 } = new MessageChannel();
    port1.postMessage([new ArrayBuffer(99), new SharedArrayBuffer(99), new Blob(['x'])]);
    new BroadcastChannel('name').onmessage = () => {};
    for (const _ of [1, 2]) locks.request('name', () => new Promise(() => {}));
    require('node:fs').watchFile(process.execPath, () => {});
    Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    const { SourceTextModule, createContext } = require('node:vm');
    for (let i = 0; ; i++) {
      new SourceTextModule('export default 1', { context: createContext() });
      await import(`data:text/javascript,export default ${i}`);
      await new Promise(setImmediate);
    }
  },
};
