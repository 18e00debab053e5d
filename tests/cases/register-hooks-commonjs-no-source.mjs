// A synchronous load hook may return { format: 'commonjs' } with no source, and the loader then reads the file
// (nodejs/node#59929). import-in-the-middle does, so `--import dd-trace/initialize.mjs` needs it.
import fs from 'node:fs';
import { registerHooks } from 'node:module';
import os from 'node:os';

const dir = fs.mkdtempSync(`${os.tmpdir()}/hooks-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
fs.writeFileSync(`${dir}/a.cjs`, 'exports.n = require("./b.cjs") + 1;');
fs.writeFileSync(`${dir}/b.cjs`, 'module.exports = 41;');
registerHooks({
  load: (url, context, next) =>
    url.endsWith('/a.cjs') ? { format: next(url, context).format, source: undefined } : next(url, context),
});
console.log((await import(`${dir}/a.cjs`)).n);
