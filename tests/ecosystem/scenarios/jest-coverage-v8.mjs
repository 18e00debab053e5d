// Coverage from Jest, with V8 as its provider. The figures are those of Node 26.10.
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
  'lib.js': 'exports.a = (n) => {\n  if (n) {\n    return 1;\n  }\n  return 0;\n};\nexports.b = () => 2;\n',
  'a.test.js': "test('a', () => expect(require('./lib').a(1)).toBe(1));",
});
assert.match(
  run('jest', '--coverage', '--coverageProvider=v8'),
  /lib\.js +\| +71\.42 \| +50 \| +50 \| +71\.42 \| 5-6 /,
);
console.log('ok jest-coverage-v8');
