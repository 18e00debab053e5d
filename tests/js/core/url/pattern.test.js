const assert = require('node:assert/strict');
const { test } = require('node:test');

test('a path pattern gives its groups', () => {
  const cases = [
    ['/books/:id', '/books/7', { id: '7' }],
    ['/books/:id?', '/books', { id: undefined }],
    ['/files/:path+', '/files/a/b', { path: 'a/b' }],
    ['/:n(\\d+)/*', '/12/x/y', { n: '12', 0: 'x/y' }],
    ['/café{/old}?', '/caf%C3%A9/old', {}],
    ['/books/:id', '/books/7/8', undefined],
    ['/:n([\\d--0])', '/0', undefined],
  ];
  for (const [pathname, path, groups] of cases)
    assert.deepEqual(new URLPattern({ pathname }).exec(path, 'http://host')?.pathname.groups, groups, pathname);
});

test('a string is split into components, and a base fills in those before them', () => {
  const parts = ({ protocol, hostname, port, pathname, search, hash }) =>
    [protocol, hostname, port, pathname, search, hash].join(' ');
  assert.equal(
    parts(new URLPattern('http{s}?://*.EXAMPLE.com:8080/a/:b\\?q=*')),
    'http{s}? *.example.com 8080 /a/:b q=* *',
  );
  assert.equal(parts(new URLPattern('../b#c', 'https://host:443/x/y/z')), 'https host  /x/b  c');
  assert.ok(new URLPattern('/A', 'https://host', { ignoreCase: true }).test(new URL('https://host/a')));
});

test('a bad pattern is refused with its cause, and a bad URL matches nothing', () => {
  for (const [input, message] of [
    ['/relative', /needs a base/],
    [{ pathname: '/:a/:a' }, /two groups/],
    [{ pathname: '/{a' }, /unexpected/],
    [{ hostname: 'a b' }, /not a valid hostname/],
  ])
    assert.throws(() => new URLPattern(input), { name: 'TypeError', code: 'ERR_INVALID_URL_PATTERN', message });
  assert.equal(new URLPattern().exec('no url'), null);
});
