// A patched fs.realpathSync() decides where links lead, and a patched fs.readFileSync() what an ES module says.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const dir = fs.realpathSync(fs.mkdtempSync(`${os.tmpdir()}/case-`));
fs.writeFileSync(`${dir}/real.cjs`, 'module.exports = __filename;');
fs.writeFileSync(`${dir}/real.mjs`, 'export default import.meta.url; export const text = "on disk";');
for (const extension of ['cjs', 'mjs']) fs.symlinkSync(`real.${extension}`, `${dir}/link.${extension}`);
const { readFileSync } = fs;
fs.realpathSync = (file) => file;
fs.readFileSync = (file) => readFileSync(file, 'utf8').replace('on disk', 'patched');

import(`${dir}/link.mjs?query`).then((imported) => {
  console.log(path.basename(require(`${dir}/link.cjs`)), path.basename(imported.default), imported.text);
  fs.rmSync(dir, { recursive: true });
});
