// jest --detectOpenHandles names a server that a test left open.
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
write({ 'a.test.js': "test('leak', () => { const s = require('net').createServer().listen(0, '127.0.0.1'); });" });
assert.match(run('jest', '--detectOpenHandles', '--forceExit'), /TCPSERVERWRAP/);
console.log('ok jest-open-handles');
