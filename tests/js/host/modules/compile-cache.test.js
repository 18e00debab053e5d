const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { makeFolder } = require('../../support/folder');
const { runGyre } = require('../../support/script');

// Short files are not worth an entry.
const long = (source) => `${source}\n// ${'-'.repeat(600)}\n`;
const DEFAULT = 'home/.cache/gyre/compile-cache';

function setUp(t, files) {
  const at = makeFolder(t, files);
  const env = { HOME: at('home') };
  function run(name, variables = {}, flags = []) {
    const { stdout, stderr } = runGyre([...flags, at(name)], { cwd: at(), env: { ...env, ...variables } });
    assert.equal(stderr, '');
    return stdout.trim();
  }
  /** An entry that is written again gets another inode. */
  function entries(folder = DEFAULT) {
    const names = fs.existsSync(at(folder)) ? fs.readdirSync(at(folder)) : [];
    return names
      .filter((name) => /^\w{64}$/.test(name))
      .map((name) => ({ file: at(folder, name), inode: fs.statSync(at(folder, name)).ino }));
  }
  return { at, env, run, entries };
}

test('a second run uses the entries of both kinds of module', (t) => {
  const { run, entries } = setUp(t, {
    'main.mjs': long('import a from "./a.cjs"; console.log(await a(), import.meta.main);'),
    'a.cjs': long('module.exports = async () => (await import("./b.mjs")).default;'),
    'b.mjs': long('export default "日本";'),
  });
  assert.equal(run('main.mjs'), '日本 true');
  const first = entries();
  // The fourth has the names that a.cjs exports.
  assert.equal(first.length, 4);
  assert.equal(run('main.mjs'), '日本 true');
  assert.deepEqual(entries(), first);
});

test('files with the same text share an entry, and keep their own names and imports', (t) => {
  const text = long('import("./name.mjs").then((m) => console.log(m.default, new Error().stack.split("\\n")[1]));');
  const files = {};
  for (const name of ['a', 'b']) {
    files[`${name}/main.cjs`] = files[`${name}/main.mjs`] = text;
    files[`${name}/name.mjs`] = `export default "${name}";`;
  }
  const { run, entries } = setUp(t, files);
  for (const file of ['a/main.cjs', 'b/main.cjs', 'a/main.mjs', 'b/main.mjs']) {
    assert.match(run(file), new RegExp(`^${file[0]} .*/${file}:1:`));
  }
  assert.equal(entries().length, 2);
});

test('the names that CommonJS exports follow a change to it, or to a file that it passes on', (t) => {
  const { at, run } = setUp(t, {
    'main.mjs': `Object.prototype.toJSON = Array.prototype.toString = () => 'spoilt';
      console.log(Object.keys(await import('./outer.cjs')).filter((name) => name.length === 1).join());`,
    'outer.cjs': 'module.exports = require("./inner.cjs");',
    'inner.cjs': 'exports.a = exports["\\""] = 1;',
  });
  assert.equal(run('main.mjs'), '",a');
  assert.equal(run('main.mjs'), '",a');
  fs.writeFileSync(at('inner.cjs'), 'exports.b = 1;');
  assert.equal(run('main.mjs'), 'b');
  fs.writeFileSync(at('outer.cjs'), 'exports.c = 1;');
  assert.equal(run('main.mjs'), 'c');
});

test('a cached module keeps its source map', (t) => {
  const map = { version: 3, sources: ['original.ts'], names: [], mappings: 'AAAA' };
  const text = `${long('console.log(new Error().stack);')}//# sourceMappingURL=main.map`;
  const { run } = setUp(t, { 'main.cjs': text, 'main.mjs': text, 'main.map': JSON.stringify(map) });
  for (const file of ['main.cjs', 'main.cjs', 'main.mjs', 'main.mjs']) {
    assert.match(run(file, {}, ['--enable-source-maps']), /original\.ts:1/);
  }
});

test('an edit that keeps the length and the time of a file is seen', (t) => {
  const { at, run } = setUp(t, {});
  for (const word of ['one', 'two', 'one']) {
    fs.writeFileSync(at('main.js'), long(`console.log("${word}");`));
    fs.utimesSync(at('main.js'), 1, 1);
    assert.equal(run('main.js'), word);
  }
});

test('other V8 flags have other entries, and a damaged entry is replaced', (t) => {
  const { run, entries } = setUp(t, { 'main.js': long('console.log("fine"); process.exit();') });
  run('main.js');
  const [{ file, inode }] = entries();
  fs.writeFileSync(file, fs.readFileSync(file).fill(7, 64, 128));
  assert.equal(run('main.js'), 'fine');
  assert.notEqual(entries()[0].inode, inode);
  assert.equal(run('main.js', {}, ['--no-lazy']), 'fine');
  assert.equal(entries().length, 2);
});

test('a server that never ends writes its entries', { timeout: 20_000 }, async (t) => {
  const { at, env, entries } = setUp(t, {
    'main.js': long('require("./large.js"); setInterval(() => {}, 1e6);'),
    'large.js': long('').repeat(500),
  });
  const server = spawn(process.execPath, [at('main.js')], { env, timeout: 20_000 });
  while (entries().length < 2) await sleep(20, undefined, { signal: t.signal });
  server.kill('SIGKILL');
  assert.deepEqual(await once(server, 'exit'), [null, 'SIGKILL']);
});

test('the environment moves the cache or turns it off, and a short script makes none', (t) => {
  const { at, run, entries } = setUp(t, { 'main.js': long('console.log(1);'), 'short.js': 'console.log(1);' });
  run('short.js');
  run('main.js', { NODE_DISABLE_COMPILE_CACHE: '1', NODE_COMPILE_CACHE: at('home') });
  run('main.js', { XDG_CACHE_HOME: at('caches') });
  run('main.js', { NODE_COMPILE_CACHE: 'named' });
  assert.equal(fs.existsSync(at('home')), false);
  assert.equal(entries('caches/gyre/compile-cache').length, 1);
  assert.equal(entries(`named/gyre-${process.geteuid()}`).length, 1);
  assert.equal(run('main.js', { HOME: at('short.js') }), '1');
});

test('node:module chooses a directory once, and flushes', (t) => {
  const { at, run, entries } = setUp(t, {
    'main.js': `const m = require('node:module');
      const results = ['a.js/below', { directory: 'chosen' }, 'other'].map((place) => m.enableCompileCache(place));
      require('./a.js');
      m.flushCompileCache();
      console.log(JSON.stringify([...results, m.getCompileCacheDir()]));
      process.kill(process.pid, 'SIGKILL');`,
    'a.js': long(''),
  });
  const folder = path.join('chosen', `gyre-${process.geteuid()}`);
  const [failed, ...rest] = JSON.parse(run('main.js'));
  assert.equal(failed.status, 0);
  assert.match(failed.message, /ENOTDIR/);
  assert.deepEqual(rest, [{ status: 1, directory: at('chosen') }, { status: 2, directory: at(folder) }, at(folder)]);
  assert.equal(entries(folder).length, 2);

  const disabled = JSON.parse(run('main.js', { NODE_DISABLE_COMPILE_CACHE: '1' }));
  assert.deepEqual([disabled[1].status, disabled[3]], [3, null]);
  assert.throws(() => require('node:module').enableCompileCache(1), { code: 'ERR_INVALID_ARG_TYPE' });
});
