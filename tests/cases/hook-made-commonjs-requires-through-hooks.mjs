// CommonJS whose source came from a module.register hook has its own require() calls loaded by that hook too.

import fs from 'node:fs';
import { register } from 'node:module';
import os from 'node:os';

const dir = fs.mkdtempSync(`${os.tmpdir()}/case-`);
fs.writeFileSync(`${dir}/main.lang`, 'yield require("./helper.lang")');
fs.writeFileSync(`${dir}/helper.lang`, 'yield "compiled helper"');
register(
  `data:text/javascript,${encodeURIComponent(`
  import { readFileSync } from 'node:fs';
  export const load = (url, context, next) => url.endsWith('.lang')
    ? { format: 'commonjs', source: readFileSync(new URL(url), 'utf8').replace('yield', 'module.exports ='), shortCircuit: true }
    : next(url, context);`)}`,
);
console.log(
  await import(`${dir}/main.lang`).then(
    (m) => m.default,
    (error) => error.name,
  ),
);
fs.rmSync(dir, { recursive: true });
