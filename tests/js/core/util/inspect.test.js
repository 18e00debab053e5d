const assert = require('node:assert');
const { test } = require('node:test');
const { format, inspect, stripVTControlCharacters } = require('node:util');

function withStack(error, stack) {
  return Object.defineProperty(error, 'stack', { value: stack });
}

test('each kind of value has its form', () => {
  class Point {
    x = 1;
  }
  const sparse = [1];
  sparse[2 ** 32 - 2] = 2;
  const cases = [
    [-0, '-0'],
    ["it's\n", '"it\'s\\n"'],
    ['\ud800', "'\\ud800'"],
    [{ 'a-b': 1n, [Symbol('s')]: null }, "{ 'a-b': 1n, Symbol(s): null }"],
    [{ a: { b: { c: { d: 1 } } } }, '{ a: { b: { c: [Object] } } }'],
    [new Point(), 'Point { x: 1 }'],
    [Object.create(null), '[Object: null prototype] {}'],
    [class Line extends Point {}, '[class Line extends Point]'],
    [async function load() {}, '[AsyncFunction: load]'],
    [sparse, '[ 1, <4294967293 empty items>, 2 ]'],
    [new Map([[1, new Set([2])]]), 'Map(1) { 1 => Set(1) { 2 } }'],
    [new Map([[1, 2]]).entries(), '[Map Entries] { [ 1, 2 ] }'],
    [Object.assign(new Array(3), { '1e0': 1 }), "[ <3 empty items>, '1e0': 1 ]"],
    [new WeakSet(), 'WeakSet { <items unknown> }'],
    [new Uint8Array([1, 255]).buffer, 'ArrayBuffer { [Uint8Contents]: <01 ff>, [byteLength]: 2 }'],
    [Promise.resolve(4), 'Promise { 4 }'],
    [new Date(0), '1970-01-01T00:00:00.000Z'],
    [Object('a'), "[String: 'a']"],
  ];
  for (const [value, expected] of cases) assert.strictEqual(inspect(value), expected);
});

test('neither getters nor proxy traps run', () => {
  const refuse = () => assert.fail('it ran');
  assert.strictEqual(inspect(Object.defineProperty([], 0, { get: refuse })), '[ [Getter] ]');
  assert.strictEqual(inspect(new Proxy({ a: 1 }, { get: refuse, ownKeys: refuse })), 'Proxy({ a: 1 })');
});

test('cycles are numbered, and endless depth is cut short', () => {
  const cycle = {};
  cycle.inner = [cycle];
  assert.strictEqual(inspect(cycle), '<ref *1> { inner: [ [Circular *1] ] }');
  let list = {};
  for (let i = 0; i < 50_000; i++) list = { list };
  assert.ok(inspect(list, { depth: null }).includes('Inspection interrupted prematurely'));
});

test('long lists are set in columns by display width', () => {
  assert.strictEqual(inspect([100, 0, 1, 2, 3, 4, 5, 6, 7, 8]), '[\n  100, 0, 1, 2, 3,\n    4, 5, 6, 7, 8\n]');
  const rows = inspect(['123', '123', '123', '123', 'あああ', '123', '123', '123', '123', 'あああ']).split('\n');
  assert.deepStrictEqual(rows.slice(2, 4), ["  '123',    '123',", "  'あああ', '123',"]);
});

test('an error shows its class, properties and cause', () => {
  class ParseError extends Error {}
  const error = withStack(new ParseError('bad', { cause: 7 }), 'Error: bad\n    at f (a.js:1:1)');
  error.line = 3;
  assert.strictEqual(inspect(error), 'ParseError: bad\n    at f (a.js:1:1) {\n  line: 3,\n  [cause]: 7\n}');
  const repeated = withStack(new Error('x'), `Error: x${'\n    at f (a.js:1:1)'.repeat(12)}`);
  assert.match(inspect(repeated), /collapsed 11 duplicate lines matching above 1 lines 11 times/);
});

test('a custom inspector gets the remaining depth, and its lines are indented', () => {
  assert.strictEqual(inspect([{ [inspect.custom]: (depth) => `depth\n${depth}` }]), '[\n  depth\n  1\n]');
});

test('colours change nothing but colour', () => {
  const value = { pattern: /(?<year>\d{4})-[a-z]+/u, list: Array.from({ length: 30 }, (_, i) => i) };
  assert.strictEqual(stripVTControlCharacters(inspect(value, { colors: true })), inspect(value));
  assert.strictEqual(inspect([1], { colors: true }), '[ \x1b[33m1\x1b[39m ]');
});

test('format fills placeholders and appends the rest', () => {
  assert.strictEqual(format('%s %d %i %f %j %%%c', 'a', '0x10', 2.9, '1.5x', [1], 'css', {}), 'a 16 2 1.5 [1] % {}');
  assert.strictEqual(format('%s %s %x', { toString: () => 'own' }, { a: [1] }), 'own { a: [Array] } %x');
  assert.strictEqual(format('%s:%s', 1), '1:%s');
  assert.strictEqual(format('100%%'), '100%%');
});
