const assert = require('node:assert/strict');
const { createRequire } = require('node:module');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { makeFolder } = require('../../support/folder');

test('a built-in module is replaced for both loaders, until it is restored', async (t) => {
  const real = require('node:os');
  const mock = t.mock.module('os', { exports: { hostname: () => 'mock' } });
  assert.equal(require('node:os').hostname(), 'mock');
  assert.notEqual(require('node:os'), require('node:os'));
  assert.equal((await import('node:os')).hostname(), 'mock');
  assert.throws(() => t.mock.module('node:os'), { code: 'ERR_INVALID_STATE' });
  mock.restore();
  assert.equal(require('node:os'), real);
  assert.equal((await import('node:os')).default, real);
});

test('the modules under test get the mock, and the real one never runs', async (t) => {
  const at = makeFolder(t, {
    'db.mts': 'throw new Error("connected");',
    'user.mjs': 'import db, { query } from "./db.mts"; export default [db, query];',
  });
  t.mock.module(pathToFileURL(at('db.mts')), { defaultExport: 'db', namedExports: { query: 1 } });
  assert.deepEqual((await import(pathToFileURL(at('user.mjs')))).default, ['db', 1]);
});

test("a specifier is resolved from the caller, to both of a package's faces", async (t) => {
  const at = makeFolder(t, {
    'node_modules/dual/package.json': '{ "exports": { "import": "./a.mjs", "require": "./a.cjs" } }',
    'node_modules/dual/a.mjs': '',
    'node_modules/dual/a.cjs': '',
    'caller.js': `module.exports = async (mock) => {
      mock.module('dual', { exports: { a: 1 }, cache: true });
      return [require('dual').a, (await import('dual')).a, require('dual') === require('dual')];
    };`,
  });
  assert.deepEqual(await require(at('caller.js'))(t.mock), [1, 1, true]);
  t.mock.reset();
  assert.deepEqual(createRequire(at('caller.js'))('dual'), {});
});

test('bad arguments are refused', (t) => {
  assert.throws(() => t.mock.module('./none.js'), { code: 'ERR_MODULE_NOT_FOUND' });
  assert.throws(() => t.mock.module('os', { exports: {}, namedExports: {} }), { code: 'ERR_INVALID_ARG_VALUE' });
  t.mock.module('os', { exports: { default: 1, a: 2 } });
  assert.throws(() => require('node:os'), /Cannot create mock/);
});
