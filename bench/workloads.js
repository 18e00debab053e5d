// What is measured. Every runtime runs the same program, and its answer is checked before it is timed.
//
//   program   the file in programs/, if it is not the workload's name
//   client    one of clients.js, if not wrk
//   beside    the native servers that can give the same answer
//   stretch   how many times longer a round is, where opening the connections would otherwise show

const catalogue = require('./programs/catalogue.js');

const HELLO = 'Hello, world\n';
const FILE_TEXT = '0123456789abcdef'.repeat(16 * 1024);
const PAGE_TEXT = FILE_TEXT.slice(0, 16 * 1024);
const LARGE_TEXT = 'x'.repeat(1024 * 1024);

const api = {
  path: '/orders?currency=EUR&source=web',
  body: JSON.stringify({
    customer: 'c-1042',
    items: Array.from({ length: 8 }, (_, i) => ({ sku: `sku-${i}`, price: 100 + i, count: 2 })),
  }),
  headers: {
    'Content-Type': 'application/json',
    'User-Agent':
      'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36',
    Accept: 'application/json, text/plain, */*',
    'Accept-Language': 'en-GB,en;q=0.9',
    'Accept-Encoding': 'gzip, deflate, br, zstd',
    Origin: 'https://shop.example',
    Referer: 'https://shop.example/basket',
    'Sec-Fetch-Dest': 'empty',
    'Sec-Fetch-Mode': 'cors',
    'Sec-Fetch-Site': 'same-origin',
    Cookie: `session=${'5f3a'.repeat(16)}; theme=dark; consent=essential`,
  },
  expected: '{"customer":"c-1042","currency":"EUR","total":1656}',
};

const hello = { program: 'hello', expected: HELLO, beside: ['nginx'] };
const secureHello = { ...hello, program: 'https', secure: true };
const json = { expected: '{"hello":"world"}' };
const upload = (size) => ({ program: 'upload', body: 'u'.repeat(size), expected: `${size}` });
const manyHeaders = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`X-Field-${i}`, `${i}-`.repeat(60)]));

const serving = {
  hello: { title: '`node:http` hello world', ...hello, beside: ['nginx', 'bare'] },
  express: { title: 'Express 5, JSON reply', ...json },
  fastify: { title: 'Fastify 5, JSON reply', ...json },
  api: { title: 'JSON API', ...api },
  'api-express': { title: 'JSON API under Express', ...api },
  file: { title: '256 KiB file, piped', expected: FILE_TEXT, file: FILE_TEXT, beside: ['nginx'] },
  proxy: { title: 'Proxy, keep-alive `http.get`', expected: HELLO, hasUpstream: true },
  large: { title: '1 MiB Buffer', expected: LARGE_TEXT, file: LARGE_TEXT, beside: ['nginx'] },
};

const protocols = {
  https: { title: 'HTTPS hello', ...secureHello, stretch: 3 },
  handshake: { title: 'HTTPS, a full handshake a request', ...secureHello, client: 'handshakes' },
  http2: { title: 'HTTP/2 hello, over TLS', ...secureHello, program: 'http2', client: 'http2' },
  ws: { title: '`ws` echo, 64 bytes', client: 'webSocket', expected: 'a message '.repeat(6).padEnd(64, '.') },
  fetch: { title: 'Proxy, `fetch`', expected: HELLO, hasUpstream: true },
  close: { title: 'One request a connection', ...hello, headers: { Connection: 'close' } },
  pipelined: { title: '16 pipelined requests', ...hello, pipeline: 16 },
};

const variety = {
  headers: { title: '40 headers in 7 KB, 20 sent back', headers: manyHeaders, expected: '40' },
  middleware: { title: 'Express, 8 async middlewares', path: '/shop/items/42', expected: '{"id":"42","steps":8}' },
  hono: { title: 'Hono on its Node server', path: '/items/42?view=full', expected: '{"id":"42","view":"full"}' },
  'post-small': { title: 'POST of 100 bytes', ...upload(100) },
  'post-large': { title: 'POST of 1 MiB', ...upload(1024 * 1024) },
  'json-large': { title: 'JSON reply of 83 KB, not ASCII', expected: JSON.stringify(catalogue(600)) },
  compressed: {
    title: 'Express, 8 KB of JSON with `compression`',
    headers: { 'Accept-Encoding': 'gzip' },
    expected: JSON.stringify(catalogue(60)),
  },
  chunked: { title: 'Chunked reply, 50 writes', expected: 'a line of the report\n'.repeat(50) },
  static: { title: '`express.static`, 16 KiB', path: '/file', expected: PAGE_TEXT, file: PAGE_TEXT, beside: ['nginx'] },
};

const inSection = (section, workloads) =>
  Object.entries(workloads).map(([name, workload]) => [name, { section, program: name, ...workload }]);

module.exports = Object.fromEntries(
  Object.entries({ serving, protocols, variety }).flatMap(([section, workloads]) => inSection(section, workloads)),
);
