const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { Worker } = require('node:worker_threads');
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

test('an addon that needs what gyre does not have is refused by name, before any of it runs', () => {
  assert.equal(
    tryToLoad('node'),
    `ERR_DLOPEN_FAILED The addon '${addonPath('node')}' needs node::Start(int, char**), ` +
      "a part of Node's C++ interface that gyre does not have.\n",
  );
  for (const [name, needed] of Object.entries({ v8: 'v8::Object::GetIsolate()', libnode: 'libnode.so.127' })) {
    assert.equal(
      tryToLoad(name),
      `ERR_DLOPEN_FAILED The addon '${addonPath(name)}' was compiled against a different Node.js version ` +
        `(it needs ${needed}). gyre requires NODE_MODULE_VERSION 147. Rebuild it, for instance with \`npm rebuild\`.\n`,
    );
  }
});

test('an addon that registers for another version does not start', () => {
  assert.equal(process.versions.modules, '147');
  assert.match(tryToLoad('outdated'), /^ERR_DLOPEN_FAILED .*MODULE_VERSION 127\. .*MODULE_VERSION 147\. Please/s);
});

async function loadInWorker(name) {
  const source = `const { parentPort, workerData } = require('node:worker_threads');
    parentPort.postMessage(require(workerData));`;
  const worker = new Worker(source, { eval: true, workerData: addonPath(name) });
  const exited = new Promise((resolve) => worker.on('exit', resolve));
  const [result] = await once(worker, 'message').catch((error) => [error.message]);
  await exited;
  return result;
}

function loadAfresh(name) {
  const module = { exports: {} };
  process.dlopen(module, addonPath(name));
  return module.exports;
}

test('an addon that is not context-aware serves one realm at a time', async () => {
  assert.deepEqual([await loadInWorker('single'), await loadInWorker('single'), loadAfresh('single')], [1, 1, 1]);
  const message = `Module did not self-register: '${addonPath('single')}'.`;
  assert.equal(await loadInWorker('single'), message);
  assert.throws(() => loadAfresh('single'), { message });
  assert.match(tryToLoad('single', ['--force-context-aware']), /^ERR_NON_CONTEXT_AWARE_DISABLED Loading non/);
});

test('an addon with the well-known symbol starts any number of times', async () => {
  assert.deepEqual([loadAfresh('symbol'), await loadInWorker('symbol'), loadAfresh('symbol')], [1, 2, 3]);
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
