const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { makeFolder } = require('../support/folder');
const { runGyre } = require('../support/script');

const root = path.join(__dirname, '../../..');

/** A folder whose native/ is a copy of lib/native. */
function copyDeclarations(t, files) {
  const at = makeFolder(t, files);
  fs.cpSync(path.join(root, 'lib/native'), at('native'), { recursive: true });
  return at;
}

function declare(verb, folder) {
  const program = path.join(path.dirname(process.execPath), 'declare');
  const { status, stderr } = spawnSync(program, [verb, root, folder], { encoding: 'utf8' });
  return { status, stderr };
}

function replace(file, from, to) {
  const text = fs.readFileSync(file, 'utf8');
  assert.ok(text.includes(from), `${file} has "${from}"`);
  fs.writeFileSync(file, text.replace(from, to));
}

const MISMATCHES = {
  'a parameter': ['fs.d.ts', 'fsync(fd: number)', 'fsync(fd: string)'],
  'a result': ['os.d.ts', 'hostname(): string', 'hostname(): number'],
  'an enumerator': ['buffer.d.ts', 'Latin1 = 1', 'Latin1 = 2'],
  'a field': ['crypto-derive.d.ts', 'maxmem: number', 'maxmem?: number'],
  "a callback's argument": ['child.d.ts', '(status: number, signal: number)', '(status: number, signal: string)'],
  'a missing function': ['loop.d.ts', 'export function runMicrotasks(): void;\n', ''],
};

for (const [what, [name, from, to]] of Object.entries(MISMATCHES)) {
  test(`a declaration that differs from its binding in ${what} is refused, and then rewritten`, (t) => {
    const at = copyDeclarations(t);
    replace(at('native', name), from, to);
    const { status, stderr } = declare('check', at('native'));
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`/${name}:\\d+: differs from its binding`));
    assert.ok(stderr.includes(from.trim()), stderr);

    assert.deepEqual(declare('write', at('native')), { status: 0, stderr: '' });
    assert.deepEqual(fs.readFileSync(at('native', name)), fs.readFileSync(path.join(root, 'lib/native', name)));
  });
}

test('a binding with no declaration is refused, and so is a declaration with no binding', (t) => {
  const at = copyDeclarations(t);
  assert.deepEqual(declare('check', at('native')), { status: 0, stderr: '' });
  fs.renameSync(at('native/url.d.ts'), at('native/address.d.ts'));
  const { status, stderr } = declare('check', at('native'));
  assert.equal(status, 1);
  assert.deepEqual(stderr.match(/\w+\.d\.ts/g), ['address.d.ts', 'url.d.ts']);
});

test('the type check refuses a wrong use of a binding, and a label that is not within its C++ type', (t) => {
  const compilerOptions = { types: ['node'], typeRoots: [path.join(root, 'node_modules/@types')], noEmit: true };
  const at = copyDeclarations(t, {
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, lib: ['esnext'], strict: true } }),
    'use.ts': `import { byteLength, Encoding } from './native/buffer';
      import { createHash, hashSize, macSize } from './native/crypto-digest';
      import { watchGc } from './native/timing';
      byteLength('right', Encoding.Hex) + hashSize(createHash('sha256')) + watchGc((start: number) => start);
      byteLength('no such encoding', 99);
      macSize(createHash('not a MAC'));
      watchGc((start: string) => start);`,
  });
  replace(at('native/buffer.d.ts'), 'Narrowed<number, -1 | 0 | 1>', 'Narrowed<number, string>');
  const { stdout } = runGyre([path.join(root, 'node_modules/.bin/tsc')], { cwd: at() });
  assert.deepEqual(stdout.match(/^(use\.ts\(\d+|native\/[\w.]+)/gm), [
    'native/buffer.d.ts',
    'use.ts(5',
    'use.ts(6',
    'use.ts(7',
  ]);
});
