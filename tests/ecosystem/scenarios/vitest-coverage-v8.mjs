// Vitest with coverage from v8.
import assert from 'node:assert/strict';
import { run, write } from './support/project.mjs';

write({
  'lib.ts': 'export const a = () => 1;\nexport const b = () => 2;\n',
  'a.test.ts':
    "import { test, expect } from 'vitest'; import { a } from './lib'; test('a', () => expect(a()).toBe(1));",
});
assert.match(run('vitest', 'run', '--coverage', '--coverage.provider=v8'), /lib\.ts +\| +[\d.]+ \| +\d+ \| +50 /);
console.log('ok vitest-coverage-v8');
