const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { addonPath } = require('../../support/addon');
const { makeFolder } = require('../../support/folder');
const { runScript } = require('../../support/script');

const image = fs.readFileSync(addonPath('values'));

function tryToLoad(name, flags) {
  const file = JSON.stringify(addonPath(name));
  return runScript(`try { require(${file}) } catch (e) { console.log(e.code, e.message) }`, { flags }).stdout;
}

test("an addon binds to gyre's own functions, and learns where it is", (t) => {
  const file = makeFolder(t, { 'a#%.node': image })('a#%.node');
  const module = { exports: {} };
  process.dlopen(module, file);
  const [version, node, url, boundTo] = module.exports.facts();
  assert.deepEqual([version, process.versions.napi], [10, '10']);
  assert.deepEqual([node.join('.'), url], [process.versions.node, pathToFileURL(file).href]);
  assert.equal(boundTo, process.execPath);
});

test("an addon built on Node's C++ is refused before any of it runs", () => {
  const needs = { v8: 'v8::Isolate::GetCurrent()', node: 'node_module_register', libnode: 'libnode.so.147' };
  for (const [name, needed] of Object.entries(needs)) {
    assert.equal(
      tryToLoad(name),
      `ERR_DLOPEN_FAILED The addon '${addonPath(name)}' is built on Node's C++ interface (it needs ${needed}). ` +
        'gyre loads only addons that are built on Node-API.\n',
    );
  }
});

test('a library that is no addon runs, and is then refused', () => {
  const output = tryToLoad('unregistered');
  assert.match(output, /^constructor ran$/m);
  assert.match(output, /^ERR_DLOPEN_FAILED Module did not self-register: '.*unregistered\.node'\.$/m);
});

test('--no-addons refuses every addon', () => {
  assert.match(tryToLoad('unregistered', ['--no-addons']), /^ERR_DLOPEN_DISABLED Cannot load native addon.*\n$/);
});

test('a file that is missing, cut short or of another kind gives an error', (t) => {
  const at = makeFolder(t);
  const refuses = (contents, message) => {
    if (contents !== undefined) fs.writeFileSync(at('a.node'), contents);
    assert.throws(() => process.dlopen({ exports: {} }, at('a.node')), { code: 'ERR_DLOPEN_FAILED', message });
  };
  refuses(undefined, `${at('a.node')}: cannot open shared object file: No such file or directory`);
  for (const size of [0, 10, 64, 300, 4096, 20_000]) refuses(image.subarray(0, size), /a\.node: file too short$/);
  refuses('text '.repeat(20), /invalid ELF header/);
  refuses(Buffer.from(image).fill(183, 18, 19), /another processor/);
  refuses(Buffer.from(image).fill(255, 32, 40), /file too short/);
});
