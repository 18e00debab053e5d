const assert = require('node:assert/strict');
const { syncBuiltinESMExports } = require('node:module');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { makeFolder } = require('../../support/folder');
const { runGyre } = require('../../support/script');

const load = (path, options) => import(pathToFileURL(path), options);

test('require() and import share one instance', async (t) => {
  const at = makeFolder(t, { 'a.js': 'export default {}; export const meta = import.meta;' });
  const imported = await load(at('a.js'));
  assert.equal(require(at('a.js')).default, imported.default);
  assert.equal(require(at('a.js')).__esModule, true);
  const { resolve, ...meta } = imported.meta;
  assert.deepEqual(meta, { dirname: at(), filename: at('a.js'), main: false, url: pathToFileURL(at('a.js')).href });
  assert.equal(resolve('./gone.js'), pathToFileURL(at('gone.js')).href);
});

test('require() refuses top-level await and cycles, and import still works', async (t) => {
  const at = makeFolder(t, {
    'wait.mjs': 'export const n = await 1;',
    'a.mjs': 'import "./b.cjs";',
    'b.cjs': 'require("./c.mjs");',
    'c.mjs': 'import "./a.mjs";',
  });
  assert.throws(() => require(at('wait.mjs')), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  assert.equal((await load(at('wait.mjs'))).n, 1);
  await assert.rejects(load(at('a.mjs')), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
});

test('CommonJS gives its names, through re-exports too', async (t) => {
  const at = makeFolder(t, { 'a.cjs': 'module.exports = require("./b.cjs");', 'b.cjs': 'exports.n = 1;' });
  assert.deepEqual({ ...(await load(at('a.cjs'))) }, { default: { n: 1 }, 'module.exports': { n: 1 }, n: 1 });
});

test('JSON needs its attribute', async (t) => {
  const at = makeFolder(t, { 'a.json': '\uFEFF[1]' });
  await assert.rejects(load(at('a.json')), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
  assert.equal((await load(at('a.json'), { with: { type: 'json' } })).default, require(at('a.json')));
});

test('a built-in getter runs only for an importer that names it', async (t) => {
  const builtin = require('node:querystring');
  const get = t.mock.fn(() => 7);
  Object.defineProperty(builtin, 'costly', { get, enumerable: true });
  await import('data:text/javascript,import { parse } from "node:querystring"');
  assert.equal(get.mock.callCount(), 0);
  const exported = await import('data:text/javascript,export { costly, parse } from "node:querystring"');
  assert.equal(exported.costly, 7);
  t.mock.method(builtin, 'parse');
  syncBuiltinESMExports();
  assert.equal(exported.parse, builtin.parse);
});

test('a built-in getter runs for a namespace only if the importer could reach it', () => {
  function run(uses) {
    const getter = `Object.defineProperty(require('os'), 'costly', { get: () => (console.log('read'), 7), enumerable: true })`;
    const url = `data:text/javascript,${encodeURIComponent(`import * as os from 'os'; const key = 'cos' + 'tly'; ${uses}`)}`;
    return runGyre(['-e', `${getter}; import(${JSON.stringify(url)})`]).stdout;
  }
  assert.equal(run('console.log(typeof os.cpus) // os-release'), 'function\n');
  const reaching = ['os.costly', 'os[key]', '({ ...os })[key]', '(0, os)[key]', "eval('o' + 's')[key]"];
  for (const use of reaching) assert.equal(run(`console.log(${use})`), 'read\n7\n', use);
});

test('a built-in getter runs for an importer that spells its name with an escape', () => {
  const spellings = { one: 'o\\u006ee', two: '"t\\x77o"', six: "'\\six'", ten: '"t\\\nen"' };
  for (const [name, spelling] of Object.entries(spellings)) {
    const source = `import { ${spelling} as value } from 'os'; console.log(value)`;
    const getter = `Object.defineProperty(require('os'), '${name}', { get: () => 7, enumerable: true })`;
    const url = `data:text/javascript,${encodeURIComponent(source)}`;
    assert.equal(runGyre(['-e', `${getter}; import(${JSON.stringify(url)})`]).stdout, '7\n', spelling);
  }
});

test('an entry point runs promises before ticks, and exits with 13 if it never ends', (t) => {
  const at = makeFolder(t, {
    'main.mjs': `process.nextTick(console.log, 'tick'); queueMicrotask(() => console.log(import.meta.main));
      await new Promise(() => {});`,
  });
  const { status, stdout, stderr } = runGyre([at('main.mjs')]);
  assert.deepEqual([status, stdout], [13, 'true\ntick\n']);
  assert.match(stderr, /unsettled top-level await at .*main\.mjs:2/);
});
