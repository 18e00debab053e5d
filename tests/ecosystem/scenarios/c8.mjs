// Coverage from c8.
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
write({ 'lib.js': 'exports.a = () => 1;\nexports.b = () => 2;\n', 'main.js': "require('./lib').a();" });
assert.match(run('c8', process.execPath, 'main.js'), /lib\.js +\| +[\d.]+ \| +\d+ \| +50 /);
console.log('ok c8');
