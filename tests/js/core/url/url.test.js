const assert = require('node:assert/strict');
const querystring = require('node:querystring');
const { test } = require('node:test');
const url = require('node:url');

function assertParts(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]])), expected);
}

test('URL gives each part', () => {
  assertParts(new URL('HTTPS://me:pw@Bücher.example:8443/a/../b c?x=1#top'), {
    href: 'https://me:pw@xn--bcher-kva.example:8443/b%20c?x=1#top',
    origin: 'https://xn--bcher-kva.example:8443',
    username: 'me',
    password: 'pw',
    port: '8443',
    pathname: '/b%20c',
    search: '?x=1',
    hash: '#top',
  });
  assertParts(new URL('mailto:a@b'), { origin: 'null', host: '', username: '', pathname: 'a@b' });
  assert.throws(() => new URL('/a', 'nowhere'), { code: 'ERR_INVALID_URL', input: '/a', base: 'nowhere' });
  assert.equal(URL.parse('http://a b'), null);
});

test('a repeated base resolves as it did the first time', () => {
  const expected = {
    '/a?b': 'http://u@h:1/a?b',
    '//x': 'http://x/',
    '/\\x': 'http://x/',
    '/\t/x': 'http://x/',
    a: 'http://u@h:1/p/a',
    'http://x?y': 'http://x/?y',
    'http:///x': 'http://x/',
    'http:/x': 'http://u@h:1/x',
    'http:x': 'http://u@h:1/p/x',
  };
  for (let round = 0; round < 3; round++) {
    for (const [input, href] of Object.entries(expected)) assert.equal(new URL(input, 'http://u@h:1/p/q?r').href, href);
  }
  for (let round = 0; round < 3; round++) assert.equal(URL.parse('http://x/', 'no base'), null);
});

test('a URL and its searchParams follow each other', () => {
  const address = new URL('http://h/?b=1&a=2&b=3#f');
  const params = address.searchParams;
  params.set('b', 'é &');
  params.sort();
  address.port = '81';
  assert.equal(address.href, 'http://h:81/?a=2&b=%C3%A9+%26#f');
  address.search = '?c=%zz+d';
  assert.deepEqual([...params], [['c', '%zz d']]);
  params.delete('c');
  assert.equal(address.href, 'http://h:81/#f');
});

test('paths and file URLs', () => {
  const path = '/my files/é#?%\\\n/';
  assert.equal(url.pathToFileURL(path).href, 'file:///my%20files/%C3%A9%23%3F%25%5C%0A/');
  assert.equal(url.fileURLToPath(url.pathToFileURL(path)), path);
  assert.equal(url.fileURLToPath('file:///C:/a%20b', { windows: true }), 'C:\\a b');
  assert.throws(() => url.fileURLToPath('file:///a%2Fb'), { code: 'ERR_INVALID_FILE_URL_PATH' });
  assert.throws(() => url.fileURLToPath('file://host/a'), { code: 'ERR_INVALID_FILE_URL_HOST' });
});

test('the legacy parser', () => {
  const parse = (input) => new url.Url().parse(input);
  assertParts(parse('/a?b=1'), { host: null, pathname: '/a', query: 'b=1', path: '/a?b=1' });
  assertParts(parse('http://h:80/a?b'), { host: 'h:80', hostname: 'h', port: '80', search: '?b' });
  assertParts(parse(' HTTP:\\\\a%40:b@[::1]?<#c'), {
    auth: 'a@:b',
    hostname: '::1',
    href: 'http://a%40:b@[::1]/?%3C#c',
  });
  assert.throws(() => parse('http://good\uff20evil/'), { code: 'ERR_INVALID_URL' });
  assert.equal(
    url.format({ protocol: 'http', hostname: '::1', pathname: 'a#', query: { b: [1, 2] } }),
    'http://[::1]/a%23?b=1&b=2',
  );
});

test('url.resolve() keeps credentials from other hosts', () => {
  assert.equal(url.resolve('http://u:p@a/b/c/d', '../e?f'), 'http://u:p@a/b/e?f');
  assert.equal(url.resolve('http://u:p@a/b', '//other'), 'http://other/');
  assert.equal(url.resolve('http://u:p@a/b', 'http://other/c'), 'http://other/c');
});

test('querystring', () => {
  assert.deepEqual({ ...querystring.parse('a=1&a=b+%C3%A9&&c&d=%') }, { a: ['1', 'b é'], c: '', d: '%' });
  assert.deepEqual(Object.keys(querystring.parse('__proto__=1;b:2;c', ';', '=', { maxKeys: 2 })), ['__proto__', 'b:2']);
  assert.equal(querystring.stringify({ 'a b': ['é', 1], c: null }), 'a%20b=%C3%A9&a%20b=1&c=');
});

test('international domain names', () => {
  const punycode = require('node:punycode');
  assert.equal(url.domainToASCII('Bücher.example'), 'xn--bcher-kva.example');
  assert.equal(url.domainToUnicode('xn--bcher-kva.example'), 'bücher.example');
  assert.equal(punycode.toASCII('é@日本語.jp'), 'é@xn--wgv71a119e.jp');
  assert.equal(punycode.decode('wgv71a119e'), '日本語');
  assert.throws(() => punycode.decode('9'.repeat(20)), RangeError);
});

test('short and long fields are escaped and unescaped alike', () => {
  const padding = 'x'.repeat(100);
  const coders = [
    querystring.escape,
    (text) => `${new URLSearchParams({ a: text })}`,
    (text) => new URLSearchParams(`a=${text}`).get('a'),
  ];
  for (let code = 0; code < 256; code++) {
    const char = code === 0x26 ? '+' : String.fromCharCode(code);
    for (const text of [char, `%${code.toString(16)}`, `%4${char}`, `%${char}1`]) {
      for (const coder of coders) assert.equal(coder(padding + text).replace(padding, ''), coder(text));
    }
  }
});
