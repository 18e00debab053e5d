// Vitest with coverage from v8.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

const dir = fs.mkdtempSync(`${import.meta.dirname}/tmp-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
const write = (files) => {
  for (const [f, s] of Object.entries({ 'package.json': '{}', ...files })) fs.writeFileSync(`${dir}/${f}`, s);
};
const run = (bin, ...args) => {
  const r = spawnSync(process.execPath, [`${import.meta.dirname}/node_modules/.bin/${bin}`, ...args], {
    cwd: dir,
    encoding: 'utf8',
  });
  assert.equal(r.status, 0, r.stdout + r.stderr);
  return r.stdout + r.stderr;
};
write({
  'lib.ts': 'export const a = () => 1;\nexport const b = () => 2;\n',
  'a.test.ts':
    "import { test, expect } from 'vitest'; import { a } from './lib'; test('a', () => expect(a()).toBe(1));",
});
assert.match(run('vitest', 'run', '--coverage', '--coverage.provider=v8'), /lib\.ts +\| +[\d.]+ \| +\d+ \| +50 /);
console.log('ok vitest-coverage-v8');
