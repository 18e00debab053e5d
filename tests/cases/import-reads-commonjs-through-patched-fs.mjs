// When a load hook gives a CommonJS file no source, it is read through a patched fs.readFileSync, as Plug'n'Play serves zipped packages.

import fs from 'node:fs';
import Module, { register } from 'node:module';

const FILE = '/no-such-folder/cache.zip/pkg/index.js';
const { readFileSync } = fs,
  { _resolveFilename } = Module;
fs.readFileSync = (path, ...rest) =>
  `${path}`.endsWith(FILE) ? 'exports.from = "the archive";' : readFileSync(path, ...rest);
Module._resolveFilename = (request, ...rest) => (request === FILE ? FILE : _resolveFilename(request, ...rest));
register(
  `data:text/javascript,${encodeURIComponent(`
  export const resolve = (name, context, next) => name === 'pkg' ? { url: 'file://${FILE}', shortCircuit: true } : next(name, context);
  export const load = (url, context, next) => url.includes('.zip/') ? { format: 'commonjs', source: undefined, shortCircuit: true } : next(url, context);`)}`,
);
console.log(
  await import('pkg').then(
    ({ from }) => from,
    (error) => error.code,
  ),
);
