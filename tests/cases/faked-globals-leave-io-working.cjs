// Built-in modules keep working while a test has faked the timers and microtasks, and a library has extended the prototypes.
for (const name of ['setTimeout', 'setInterval', 'setImmediate', 'clearTimeout', 'clearImmediate', 'queueMicrotask'])
  globalThis[name] = () => {};
globalThis.structuredClone = () => 'faked';
Date.now = () => 0;
Array.prototype.last = () => {};
Object.defineProperty(Object.prototype, 'should', { get: () => ({}), set() {}, configurable: true });

const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');
const { Worker } = require('node:worker_threads');
const zlib = require('node:zlib');

const checks = {
  async http() {
    await using server = http.createServer((req, res) => req.pipe(res)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const request = http.request({ host: '127.0.0.1', port: server.address().port, method: 'PUT', agent: false });
    return text((await once(request.end('echo'), 'response'))[0]);
  },
  file: async () => (await text(fs.createReadStream(__filename))).slice(0, 2),
  child: async () => (await promisify(execFile)('echo', ['-n', 'hi'])).stdout,
  zlib: () => text(zlib.createGunzip().end(zlib.gzipSync('packed'))),
  web: () => new Response(new Blob(['blob']).stream().pipeThrough(new TransformStream())).text(),
  abort: async () => (await Promise.all([once(AbortSignal.timeout(1), 'abort'), checks.sleep()]))[0][0].type,
  sleep: () => require('node:timers/promises').setTimeout(20, 'woke'),
  worker: async () => (await once(new Worker('', { eval: true }), 'exit'))[0],
  mark: () => performance.mark('mark', { detail: { kept: true } }).detail,
};
(async () => {
  for (const [name, check] of Object.entries(checks)) console.log(name, await check());
})();
