const assert = require('node:assert/strict');
const fs = require('node:fs');
const { createRequire, registerHooks, stripTypeScriptTypes } = require('node:module');
const { once } = require('node:events');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { Worker } = require('node:worker_threads');
const { makeFolder } = require('../../support/folder');
const { runGyre } = require('../../support/script');

const importFile = (path) => import(pathToFileURL(path));

test('each extension loads by require() and by import, as its package or its syntax says', async (t) => {
  const commonJs = 'const kind: string = typeof require; exports.kind = kind;';
  const esModule = 'import type { T } from "./none.ts"; export const kind: string = typeof require;';
  const files = {
    'a.cts': commonJs,
    'a.mts': esModule,
    'detected-commonjs.ts': commonJs,
    'detected-module.ts': esModule,
    'commonjs/package.json': '{ "type": "commonjs" }',
    'commonjs/a.ts': commonJs,
    'module/package.json': '{ "type": "module" }',
    'module/a.ts': esModule,
  };
  const [required, imported] = [makeFolder(t, files), makeFolder(t, files)];
  for (const [name, source] of Object.entries(files).filter(([name]) => name.endsWith('ts'))) {
    const kind = source === commonJs ? 'function' : 'undefined';
    assert.equal(require(required(name)).kind, kind, name);
    assert.equal((await importFile(imported(name))).kind, kind, name);
  }
});

test('names that a CommonJS file passes on from a TypeScript file can be imported', async (t) => {
  const at = makeFolder(t, {
    'index.cts': 'module.exports = require("./inner.cts");',
    'inner.cts': '(exports as object); exports.answer = 42 as number;',
  });
  assert.equal((await importFile(at('index.cts'))).answer, 42);
});

test('a stack has the lines and columns of the file as it was saved', (t) => {
  const lines = ['interface Café {', '  a: "é😀";', '}', 'let é: "ñ€😀" | Café; module.exports = new Error<"😀">();'];
  for (const [bom, end] of [
    ['', '\n'],
    ['\uFEFF', '\r\n'],
  ]) {
    const at = makeFolder(t, { 'déjà vu.ts': bom + lines.join(end) });
    const place = `${at('déjà vu.ts')}:4:${lines[3].indexOf('new') + 1})`;
    assert.ok(require(at('déjà vu.ts')).stack.includes(place));
  }
});

test('what cannot be stripped is refused with its code and place', async (t) => {
  const at = makeFolder(t, {
    'enum.ts': '\nenum E { A }',
    'broken.mts': 'let a: = 1;',
    'node_modules/typed/index.ts': 'let a: number;',
  });
  assert.throws(
    () => require(at('enum.ts')),
    (error) =>
      error instanceof SyntaxError &&
      error.code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' &&
      error.stack.startsWith(`${at('enum.ts')}:2\n`),
  );
  await assert.rejects(importFile(at('broken.mts')), { code: 'ERR_INVALID_TYPESCRIPT_SYNTAX' });
  const underNodeModules = { code: 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING' };
  assert.throws(() => createRequire(at('a.js'))('typed/index.ts'), underNodeModules);
  await assert.rejects(importFile(at('node_modules/typed/index.ts')), underNodeModules);
  assert.throws(() => require(at('enum')), { code: 'MODULE_NOT_FOUND' });
});

test('a crash shows the line with its types, and a type that is imported as a value gets advice', (t) => {
  const line = 'const a: number = 1; throw new Error(a as never);';
  const at = makeFolder(t, { 'a.ts': line, 'b.mts': 'import { T } from "./c.ts";', 'c.ts': 'export type T = 1;' });
  assert.deepEqual(runGyre([at('a.ts')]).stderr.split('\n', 3), [`${at('a.ts')}:1`, line, `${' '.repeat(21)}^`]);
  assert.match(runGyre([at('b.mts')]).stderr, /If 'T' is a type, import it with `import type`/);
});

test('hooks see the source with its types, and may give any source a TypeScript format', async (t) => {
  const at = makeFolder(t, { 'a.ts': 'export default 1 as number;', 'b.cts': 'let b: 1;', 'c.txt': '' });
  const seen = [];
  using _hooks = registerHooks({
    load(url, context, next) {
      if (url.endsWith('.txt')) return { format: 'typescript', source: 'export default 3 as 3', shortCircuit: true };
      const loaded = next(url, context);
      seen.push([loaded.format, `${loaded.source}`]);
      return loaded;
    },
  });
  assert.equal((await importFile(at('a.ts'))).default, 1);
  require(at('b.cts'));
  assert.equal((await importFile(at('c.txt'))).default, 3);
  assert.deepEqual(seen, [
    ['module-typescript', 'export default 1 as number;'],
    ['commonjs-typescript', 'let b: 1;'],
  ]);
});

test('a worker runs a TypeScript file or text', async (t) => {
  const source = 'import { parentPort } from "node:worker_threads"; parentPort!.postMessage(7 as number);';
  const workers = [new Worker(makeFolder(t, { 'w.mts': source })('w.mts')), new Worker(source, { eval: true })];
  assert.deepEqual(await Promise.all(workers.map((worker) => once(worker, 'message'))), [[7], [7]]);
});

test('text is JavaScript if it can be, unless --input-type says otherwise', () => {
  const ambiguous = 'Boolean<Number>(1)';
  assert.equal(runGyre(['-p', ambiguous]).stdout, 'false\n');
  assert.equal(runGyre(['--input-type=commonjs-typescript', '-p', ambiguous]).stdout, 'true\n');
  assert.equal(runGyre([], { input: 'const a: number = await 2; console.log(a)' }).stdout, '2\n');
  assert.match(runGyre(['--input-type=module', '-e', 'let a: 1']).stderr, /SyntaxError: Unexpected token ':'/);
});

test('--check, --test and --no-strip-types', (t) => {
  const at = makeFolder(t, { 'a.test.ts': 'console.log("ran" as string);', 'bad.ts': 'let a: = 1;' });
  const run = (...args) => runGyre(args, { cwd: at() });
  assert.deepEqual([run('--check', 'a.test.ts').status, run('--check', 'bad.ts').status], [0, 1]);
  assert.match(run('--test').stdout, /^ran\n.*a\.test\.ts/);
  assert.match(run('--no-strip-types', 'a.test.ts').stderr, /SyntaxError: missing \) after argument list/);
  assert.equal(process.features.typescript, 'strip');
  const code = 'import("./a.test.ts").catch((error) => console.log(error.code, process.features.typescript))';
  assert.equal(run('--no-strip-types', '-e', code).stdout, 'ERR_UNKNOWN_FILE_EXTENSION false\n');
});

test('a second start needs no WebAssembly, until the file changes', (t) => {
  const at = makeFolder(t, { 'app.ts': 'console.log(1 as number);', 'off.js': 'delete globalThis.WebAssembly;' });
  const run = (...flags) => runGyre([...flags, 'app.ts'], { cwd: at(), env: { NODE_COMPILE_CACHE: at('cache') } });
  assert.equal(run().stdout, '1\n');
  assert.equal(run('-r', './off.js').stdout, '1\n');
  fs.writeFileSync(at('app.ts'), 'console.log(2 as number);');
  assert.match(run('-r', './off.js').stderr, /ERR_WEBASSEMBLY_NOT_SUPPORTED/);
});

test('stripTypeScriptTypes()', (t) => {
  t.mock.method(process, 'emitWarning', () => {});
  assert.equal(stripTypeScriptTypes('let a: number = 1'), 'let a         = 1');
  assert.equal(stripTypeScriptTypes('a!', { sourceUrl: 'a.ts\nb()' }), 'a \n\n//# sourceURL=a.ts%0Ab()');
  for (const options of [{ mode: 'transform' }, { sourceMap: true }])
    assert.throws(() => stripTypeScriptTypes('', options), { code: 'ERR_INVALID_ARG_VALUE' });
});
