// With registerHooks, nextResolve reports an import's format and load gets it in its context, so a hook can pick what to rewrite.

import fs from 'node:fs';
import { registerHooks } from 'node:module';
import os from 'node:os';

const dir = fs.mkdtempSync(`${os.tmpdir()}/case-`);
fs.writeFileSync(`${dir}/package.json`, '{"type":"module"}');
fs.writeFileSync(`${dir}/app.js`, 'import "node:zlib"; import "./old.cjs"; export default "plain";');
fs.writeFileSync(`${dir}/old.cjs`, '');
const hooks = registerHooks({
  resolve(specifier, context, next) {
    const result = next(specifier, context);
    console.log('resolve', specifier.split('/').pop(), result.format);
    return result;
  },
  load(url, context, next) {
    const isModule = context.format === 'module',
      result = next(url, context);
    return isModule ? { ...result, source: `${result.source}`.replace('plain', 'instrumented') } : result;
  },
});
console.log((await import(`${dir}/app.js`)).default);
hooks.deregister();
fs.rmSync(dir, { recursive: true });
