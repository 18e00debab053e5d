// Importing CommonJS gives module.exports as the default even with __esModule, plus the names found in the source and its re-exports.
import fs from 'node:fs';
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

save('package.json', '{}');
save(
  'compiled.js',
  `Object.defineProperty(exports, '__esModule', { value: true });
exports.default = function plugin() {};
exports.version = 3;`,
);
save('forward.js', `module.exports = require('./compiled.js');`);
save('literal.js', `const open = 1, shut = 2;\nmodule.exports = { open, shut };`);
save('computed.js', `for (const key of ['a', 'b']) exports[key] = key;`);

for (const name of ['compiled', 'forward', 'literal', 'computed']) {
  const ns = await import(pathToFileURL(path.join(dir, `${name}.js`)));
  console.log(name, 'names:', Object.keys(ns).join(), '| default:', typeof ns.default, Object.keys(ns.default).join());
}
