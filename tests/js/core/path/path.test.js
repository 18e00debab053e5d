const assert = require('node:assert/strict');
const { posix, win32 } = require('node:path');
const { test } = require('node:test');

test('posix paths', () => {
  assert.equal(posix.normalize('/a//b/./../c/'), '/a/c/');
  assert.equal(posix.normalize('a/../../b'), '../b');
  assert.equal(posix.join('', ''), '.');
  assert.equal(posix.resolve('/a', 'b', '/c/', '../../d/'), '/d');
  assert.equal(posix.resolve(), process.cwd());
  assert.equal(posix.relative('/a/bc', '/a/b'), '../b');
  assert.equal(posix.dirname('/a/b//'), '/a');
  assert.equal(posix.basename('/a/b.txt/', '.txt'), 'b');
  assert.equal(posix.extname('.profile'), '');
  assert.deepEqual(posix.parse('/a/b.tar.gz'), { root: '/', dir: '/a', base: 'b.tar.gz', ext: '.gz', name: 'b.tar' });
  assert.equal(posix.format({ root: '/', name: 'a', ext: 'js' }), '/a.js');
  assert.throws(() => posix.join('a', 1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('relative() is undone by resolve()', () => {
  const paths = ['/', '/a', '/ab', '/a/b', '/a/b/c', '/b/a/', '/a/../é'];
  for (const from of paths) {
    for (const to of paths) assert.equal(posix.resolve(from, posix.relative(from, to)), posix.resolve(to));
  }
});

test('win32 paths', () => {
  assert.equal(win32.normalize('C:/a/../b/'), 'C:\\b\\');
  assert.equal(win32.normalize('//server/share/../a'), '\\\\server\\share\\a');
  assert.equal(win32.normalize('a/../C:/b'), '.\\C:\\b');
  assert.equal(win32.resolve('C:\\a', 'D:\\b', 'C:c'), 'C:\\a\\c');
  assert.equal(win32.relative('C:\\A\\b', 'c:\\a\\C'), '..\\C');
  assert.equal(win32.relative('C:\\a', 'D:\\b'), 'D:\\b');
  assert.equal(win32.parse('\\\\server\\share\\a.txt').root, '\\\\server\\share\\');
  assert.equal(win32.toNamespacedPath('C:/a'), '\\\\?\\C:\\a');
});

test('matchesGlob', () => {
  const cases = [
    ['**/*.{js,ts}', 'a/b/c.ts', 'a/.b/c.ts'],
    ['a/?', 'a/😀', 'a/bc'],
    ['[!a-c][[:digit:]]', 'd1', 'b1'],
    ['!(*.min).js', 'a.js', 'a.min.js'],
    ['+(ab|c)', 'abcab', 'abb'],
    ['v{08..10}', 'v09', 'v9'],
    ['(a)[$', '(a)[$', 'a'],
    [`${'*a'.repeat(30)}b`, `${'a'.repeat(200)}b`, 'a'.repeat(200)],
  ];
  for (const [glob, match, other] of cases) {
    assert.deepEqual([glob, posix.matchesGlob(match, glob), posix.matchesGlob(other, glob)], [glob, true, false]);
  }
  assert.throws(() => posix.matchesGlob('a', '{1..999999999}'), { code: 'ERR_INVALID_ARG_VALUE' });
});
