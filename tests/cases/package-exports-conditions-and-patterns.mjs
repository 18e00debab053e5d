// Package exports honour module-sync, import and require conditions, patterns and null targets the same way for both loaders.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'case-')));
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
function save(name, content) {
  const file = path.join(dir, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

save('package.json', '{"dependencies":{"kit":"1.0.0"}}');
save(
  'node_modules/kit/package.json',
  JSON.stringify({
    name: 'kit',
    version: '1.0.0',
    exports: {
      '.': { 'module-sync': './sync.mjs', default: './fallback.cjs' },
      './dual': { import: './imported.mjs', require: './required.cjs' },
      './parts/*': './lib/*.cjs',
      './parts/private/*': null,
    },
  }),
);
for (const name of ['sync.mjs', 'imported.mjs']) save(`node_modules/kit/${name}`, `export const from = '${name}';`);
for (const name of ['fallback.cjs', 'required.cjs', 'lib/wheel.cjs', 'lib/private/key.cjs']) {
  save(`node_modules/kit/${name}`, `exports.from = '${name}';`);
}
const entry = save(
  'entry.mjs',
  `
import { createRequire } from 'node:module';
const require = createRequire(import.meta.url);
const outcome = async (run) => { try { return (await run()).from; } catch (error) { return error.code; } };
for (const name of ['kit', 'kit/dual', 'kit/parts/wheel', 'kit/parts/private/key', 'kit/fallback.cjs']) {
  console.log(name, '| import', await outcome(() => import(name)), '| require', await outcome(() => require(name)));
}
`,
);
const child = spawnSync(process.execPath, [entry], { cwd: dir, encoding: 'utf8' });
console.log(`${child.stdout}status ${child.status}`);
