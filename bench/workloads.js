// What is measured. Every runtime runs the same program, and its answer is checked before it is timed.

const HELLO = 'Hello, world\n';
const FILE_TEXT = '0123456789abcdef'.repeat(16 * 1024);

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

module.exports = {
  hello: { title: '`node:http` hello world', expected: HELLO, hasFloor: true },
  express: { title: 'Express 5, JSON reply', expected: '{"hello":"world"}' },
  fastify: { title: 'Fastify 5, JSON reply', expected: '{"hello":"world"}' },
  api: { title: 'JSON API', ...api },
  'api-express': { title: 'JSON API under Express', ...api },
  file: { title: '256 KiB file, piped', expected: FILE_TEXT, file: FILE_TEXT },
  proxy: { title: 'Proxy, keep-alive `http.get`', expected: HELLO, hasUpstream: true },
  large: { title: '1 MiB Buffer', expected: 'x'.repeat(1024 * 1024) },
};
