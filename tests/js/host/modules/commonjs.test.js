const assert = require('node:assert/strict');
const Module = require('node:module');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { runGyre, runScript } = require('../../support/script');

test('a module runs once, with its own names', (t) => {
  const at = makeFolder(t, { 'a.js': 'module.exports = { __filename, __dirname, self: this === exports };' });
  assert.deepEqual(require(at('a')), { __filename: at('a.js'), __dirname: at(), self: true });
  assert.equal(require(at('a.js')), require.cache[at('a.js')].exports);
});

test('a BOM, CRLF and a shebang change nothing', (t) => {
  const at = makeFolder(t, {
    'a.js': '\uFEFF#!/usr/bin/env gyre\r\nmodule.exports = `é\r\n`;',
    'b.json': '\uFEFF{"a":\r\n1}',
  });
  assert.deepEqual([require(at('a.js')), require(at('b.json'))], ['é\n', { a: 1 }]);
});

test('a module that throws leaves the cache, and errors name their files', (t) => {
  const at = makeFolder(t, { 'a.js': 'require("./gone");', 'b.json': '{' });
  assert.throws(
    () => require(at('a.js')),
    (error) => error.code === 'MODULE_NOT_FOUND' && error.requireStack[0] === at('a.js'),
  );
  assert.equal(require.cache[at('a.js')], undefined);
  assert.throws(() => require(at('b.json')), { name: 'SyntaxError', message: /b\.json: / });
  assert.throws(() => require('node:nothing'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
  assert.throws(() => require(at('a\0b')), { code: 'MODULE_NOT_FOUND' });
});

test('a compiler can take over an extension', (t) => {
  const at = makeFolder(t, { 'a.ts': 'exports.n = 1 as number;' });
  t.after(() => delete require.extensions['.ts']);
  require.extensions['.ts'] = (module, filename) => {
    module._compile = (source) => Module.prototype._compile.call(module, source.replace('1 as number', '2'), filename);
    require.extensions['.js'](module, filename);
  };
  assert.equal(require(at('a')).n, 2);
});

test('hooks resolve and load for both require() and import', async (t) => {
  const hooks = Module.registerHooks({
    resolve: (name, context, next) => (name === 'made' ? { url: 'made:up', shortCircuit: true } : next(name, context)),
    load: (url, context, next) =>
      url === 'made:up' ? { format: 'module', source: 'export const n = {};', shortCircuit: true } : next(url, context),
  });
  t.after(() => hooks.deregister());
  assert.equal(require('made').n, (await import('made')).n);
  assert.equal(require('node:assert/strict'), assert);
});

test('--enable-source-maps shows original places', (t) => {
  const at = makeFolder(t, {
    'out.js': 'console.log(new Error().stack.split("\\n")[1]);\n//# sourceMappingURL=out.map',
    'out.map': JSON.stringify({ version: 3, sources: ['src/in.ts'], mappings: 'AAIE' }),
  });
  assert.equal(
    runGyre(['--enable-source-maps', at('out.js')]).stdout,
    `    at Object.<anonymous> (${at('src/in.ts')}:5:3)\n`,
  );
});

test('require() reads through a patched fs.readFileSync()', (t) => {
  const at = makeFolder(t, { 'a.js': 'module.exports = 1;', 'b.json': '1' });
  const fs = require('node:fs');
  const { readFileSync } = fs;
  t.mock.method(fs, 'readFileSync', (...args) => `\uFEFF${readFileSync(...args).replace('1', '2')}`);
  assert.deepEqual([require(at('a.js')), require(at('b.json'))], [2, 2]);
});

test('module.constructor has all of node:module before a script asks for that', () => {
  const { stdout } = runScript(`const before = Object.keys(module.constructor);
    const added = Object.keys(require('node:module')).filter((key) => !before.includes(key));
    console.log(added, typeof module.constructor.createRequire, typeof module.constructor.findPackageJSON);`);
  assert.equal(stdout, '[] function function\n');
});

test("the last global folder is lib/node, beside the executable's folder", () => {
  const expected = require('node:path').resolve(process.execPath, '../../lib/node');
  assert.equal(module.constructor.globalPaths.at(-1), expected);
});
