const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeFolder } = require('../support/folder');
const { runGyre } = require('../support/script');

const CHECKER = require.resolve('../../../tools/layers/main.js');

function check(t, files) {
  const { status, stderr } = runGyre([CHECKER, '.'], { cwd: makeFolder(t, files)() });
  return { status, faults: stderr.split('\n').filter(Boolean) };
}

test('the layer check accepts imports that point down, and text that only looks like an import', (t) => {
  const files = {
    'io/fs/file.ts': `import { a } from '../../core/errors/a';
      import { b } from '../net/socket';
      import type { Stats } from 'node:fs';
      import { fetch } from 'undici';
      // require('../../api/node/fs')
      const text = "import x from '../../api/node/fs'";
      const later = () => require(import('../../native/fs'));
      function forScripts(module) {
        function require(id) { return module.require(id); }
        return require;
      }`,
    'io/net/socket.ts': `import type { File } from '../fs/file';
      const files = () => require(import('../fs/file'));`,
    'boot/boot.ts': "import { loadPublic } from '../core/library/loader';",
  };
  assert.deepEqual(check(t, files), { status: 0, faults: [] });
});

test('the layer check names each way of reaching upward, with its file and line', (t) => {
  const UPWARD = 'imports host/vm/script, but host is above io';
  const HIDDEN = "hides what it loads: write require(import('./path'))";
  const PUBLIC = 'loads the public module node:fs: import from its area';
  const lines = [
    ["import { a } from '../../host/vm/script';", UPWARD],
    ["import '../../host/vm/script';", UPWARD],
    ["import type { A } from '../../host/vm/script';", UPWARD],
    ["export { b } from '../net/../../host/vm/script';", UPWARD],
    ["type B = typeof import('../../host/vm/script');", UPWARD],
    ["lazy(() => require(import('../../host/vm/script')));", UPWARD],
    ["import fs from '../../api/node/fs';", 'imports api/node/fs, but api is above io'],
    ["import files from 'node:fs';", PUBLIC],
    ["require(import('node:fs'));", PUBLIC],
    ["process.getBuiltinModule('node:fs');", PUBLIC],
    ["import { loadPublic } from '../../core/library/loader';", 'imports the loader, which can load from any room'],
    ["require('./other');", HIDDEN],
    ["require(import('../../' + name));", HIDDEN],
    ['const load = require;', HIDDEN],
    ["import('./other');", HIDDEN],
  ];
  const { status, faults } = check(t, { 'io/fs/file.ts': lines.map(([source]) => source).join('\n') });
  assert.equal(status, 1);
  assert.deepEqual(
    [...new Set(faults)],
    lines.map(([, problem], index) => `io/fs/file.ts:${index + 1}: ${problem}`),
  );
});

test('the layer check refuses loose files, unknown rooms and cycles between areas', (t) => {
  const { status, faults } = check(t, {
    'loose.ts': '',
    'attic/old/file.ts': '',
    'io/dns/a.ts': "import '../net/b';",
    'io/net/b.ts': "import '../dns/c';",
  });
  assert.equal(status, 1);
  assert.deepEqual(
    faults.map((fault) => fault.replace(/rooms: .*/, 'rooms')),
    [
      'attic/old/file.ts:1: is in none of the rooms',
      'loose.ts:1: is in none of the rooms',
      'io/net/b.ts:1: closes a cycle: io/dns > io/net > io/dns',
    ],
  );
});
