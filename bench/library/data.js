// Buffers, URLs, paths, inspection and compression.

const path = require('node:path');
const querystring = require('node:querystring');
const { StringDecoder } = require('node:string_decoder');
const util = require('node:util');
const zlib = require('node:zlib');
const { equals, hasLength, json, order, over, SHORT, twice } = require('./samples.js');

const bytesOf = (text) => twice(text).map((each) => Buffer.from(each));

const ACCENTED = 'Grüße aus Köln, a café costs 3 €. '.repeat(120);
const QUERY = 'q=red+running+shoes&page=2&sort=price%3Aasc&lang=en';
const FIELDS = { q: 'red running shoes', page: 2, sort: 'price:asc', lang: 'en' };

module.exports = {
  'Buffer.byteLength, 27 B': () => over(twice(SHORT), (text) => Buffer.byteLength(text), equals(27)),
  'Buffer.from, 27 B': () => over(twice(SHORT), (text) => Buffer.from(text), hasLength(27)),
  'Buffer.from, 4 KB accented': () => over(twice(ACCENTED), (text) => Buffer.from(text), hasLength(4800)),
  'buffer.write, 27 B'() {
    const target = Buffer.alloc(128);
    return over(twice(SHORT), (text) => target.write(text, 4), equals(27));
  },
  'buffer.copy, 27 B'() {
    const target = Buffer.alloc(128);
    return over(bytesOf(SHORT), (bytes) => bytes.copy(target, 4), equals(27));
  },
  'buffer.toString, 27 B': () => over(bytesOf(SHORT), (bytes) => bytes.toString(), hasLength(27)),
  'buffer.toString, 4 KB accented': () => over(bytesOf(ACCENTED), (bytes) => bytes.toString(), hasLength(4080)),
  'base64 there and back, 1 KB': () =>
    over(bytesOf(json(1024)), (bytes) => Buffer.from(bytes.toString('base64'), 'base64'), hasLength(1024)),
  'hex, 32 B': () => over(bytesOf(json(32)), (bytes) => bytes.toString('hex'), hasLength(64)),
  'Buffer.concat, 2 x 1 KB'() {
    const parts = bytesOf(json(1024));
    return { run: () => Buffer.concat(parts), check: hasLength(2048) };
  },
  'StringDecoder, 1 KB'() {
    const decoder = new StringDecoder();
    return over(bytesOf(json(1024)), (bytes) => decoder.write(bytes), hasLength(1024));
  },
  'TextEncoder and TextDecoder, 1 KB'() {
    const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
    return over(twice(json(1024)), (text) => decoder.decode(encoder.encode(text)), hasLength(1024));
  },

  'new URL': () =>
    over(twice(`https://example.com/v1/items?${QUERY}`), (text) => new URL(text).pathname, equals('/v1/items')),
  'new URL with a base, searchParams.get': () =>
    over(twice(`/api?${QUERY}`), (text) => new URL(text, 'http://localhost').searchParams.get('lang'), equals('en')),
  'URLSearchParams, built and printed': () => ({
    run: () => new URLSearchParams(FIELDS).toString(),
    check: equals(QUERY),
  }),
  'querystring.parse': () => over(twice(QUERY), (text) => querystring.parse(text).sort, equals('price:asc')),
  'querystring.stringify': () => ({
    run: () => querystring.stringify(FIELDS),
    check: equals(QUERY.replaceAll('+', '%20')),
  }),
  'path.join': () => over(twice('/srv/app/public'), (root) => path.join(root, '../views', 'index.html'), hasLength(25)),
  'path.resolve': () => over(twice('/srv/app/public'), (root) => path.resolve(root, 'css/site.css'), hasLength(28)),
  'path.extname and basename': () =>
    over(twice('/srv/app/site.css'), (file) => path.basename(file, path.extname(file)), equals('site')),

  'util.format': () => over(twice('/api'), (url) => util.format('%s %s took %d ms', 'GET', url, 12), hasLength(19)),
  'util.inspect, an object': () => over([order(1), order(2)], util.inspect, (text) => text.includes("sku: 'B-220'")),
  'util.inspect, an error'() {
    const error = Object.assign(new TypeError('no such order'), { code: 'E_ORDER' });
    return { run: () => util.inspect(error), check: (text) => text.includes('E_ORDER') };
  },
  'isDeepStrictEqual, objects'() {
    const expected = order(1);
    return over([order(1), order(1)], (actual) => util.isDeepStrictEqual(actual, expected), equals(true));
  },
  'isDeepStrictEqual, small Maps'() {
    const make = () => new Map(Object.entries(FIELDS));
    const expected = make();
    return over([make(), make()], (actual) => util.isDeepStrictEqual(actual, expected), equals(true));
  },

  'gzip, 16 KB': () => ({
    ...over(bytesOf(json(16_384)), util.promisify(zlib.gzip), (packed) => zlib.gunzipSync(packed).length === 16_384),
    isAsync: true,
  }),
  'gunzipSync, 16 KB'() {
    const packed = zlib.gzipSync(json(16_384));
    return { run: () => zlib.gunzipSync(packed), check: hasLength(16_384) };
  },
};
