// A throwaway project beside the packages, for tools to run in.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const root = path.dirname(import.meta.dirname);
const cwd = fs.mkdtempSync(`${root}/tmp-`);
process.on('exit', () => fs.rmSync(cwd, { recursive: true }));

export function write(files) {
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files }))
    fs.writeFileSync(`${cwd}/${name}`, text);
}

/** Runs a package's command, which must succeed, and returns its output. */
export function run(command, ...args) {
  const program = `${root}/node_modules/.bin/${command}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], { cwd, encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}
