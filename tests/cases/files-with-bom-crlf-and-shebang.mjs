// Modules, JSON and package.json load when saved with a BOM, CRLF line ends or a shebang, while readFile keeps the BOM.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'case-')));
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
function save(name, content) {
  const file = path.join(dir, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

const BOM = '\uFEFF';
const SHEBANG = '#!/usr/bin/env node\r\n';
const require = createRequire(save('entry.cjs', ''));
const show = async (label, run) => {
  try {
    console.log(label, JSON.stringify(await run()));
  } catch (error) {
    console.log(label, 'failed', error.code ?? error.name);
  }
};
save('package.json', `${BOM}{\r\n  "type": "module"\r\n}\r\n`);
save('node_modules/windows-made/package.json', `${BOM}{\r\n  "main": "start.js"\r\n}\r\n`);
save('node_modules/windows-made/start.js', `${BOM}module.exports = 'found main';\r\n`);
const settings = save('settings.json', `${BOM}{\r\n  "city": "Zürich"\r\n}\r\n`);
const sources = {
  'bom.cjs': `${BOM}'use strict';\r\nmodule.exports = (function () { return this === undefined; })();\r\n`,
  'shebang.cjs': `${SHEBANG}module.exports = \`two\r\nlines\`;\r\n`,
  'bom.js': `${BOM}export default 'module';\r\n`,
  'shebang.mjs': `${SHEBANG}export default \`two\r\nlines\`;\r\n`,
};
for (const [name, source] of Object.entries(sources)) save(name, source);

for (const name of Object.keys(sources)) {
  const file = path.join(dir, name);
  await show(name, async () => (name.endsWith('.cjs') ? require(file) : (await import(pathToFileURL(file))).default));
}
await show('package main', () => require('windows-made'));
await show('require json', () => require(settings));
await show('import json', async () => (await import(pathToFileURL(settings), { with: { type: 'json' } })).default);
await show('readFile keeps it', () => fs.readFileSync(settings, 'utf8').startsWith(BOM));
