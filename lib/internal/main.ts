// Runs what the command line asks for. So far that is CommonJS with relative paths and built-ins.

import { scriptArguments } from '../native/launch';
import { readSource } from '../native/resolver';
import { compileFunction } from '../native/script';
import { ERR_NOT_IMPLEMENTED } from './errors/common';
import { loadPublic, publicSpecifiers } from './library';
import { optionEnabled, optionValue, optionValues } from './options';

const cache = new Map<string, { exports: unknown }>();
let mainModule: object | undefined;

function read(path: string): string | undefined {
  try {
    return readSource(path);
  } catch {
    return undefined;
  }
}

function resolve(request: string, folder: string): string {
  const segments: string[] = [];
  for (const segment of (request.startsWith('/') ? request : `${folder}/${request}`).split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '.' && segment !== '') segments.push(segment);
  }
  const candidates = ['', '.js', '.json', '/index.js'].map((suffix) => `/${segments.join('/')}${suffix}`);
  const found = candidates.find((path) => cache.has(path) || read(path) !== undefined);
  if (found) return found;
  throw Object.assign(new Error(`Cannot find module '${request}'`), { code: 'MODULE_NOT_FOUND' });
}

function makeRequire(folder: string) {
  const require = (request: string) =>
    request.startsWith('node:') || publicSpecifiers().includes(`node:${request}`)
      ? loadPublic(request)
      : load(resolve(request, folder));
  return Object.assign(require, { main: mainModule, resolve: (request: string) => resolve(request, folder) });
}

function load(filename: string): unknown {
  const known = cache.get(filename);
  if (known) return known.exports;
  if (filename.endsWith('.mjs')) throw ERR_NOT_IMPLEMENTED('import');
  const module = { exports: {}, filename };
  mainModule ??= module;
  cache.set(filename, module);
  const source = readSource(filename);
  const folder = filename.slice(0, filename.lastIndexOf('/'));
  if (filename.endsWith('.json')) module.exports = JSON.parse(source);
  else {
    const body = compileFunction(source, filename, ['exports', 'require', 'module', '__filename', '__dirname']);
    body.call(module.exports, module.exports, makeRequire(folder), module, filename, folder);
  }
  return module.exports;
}

export function runMain(): void {
  const folder = process.cwd?.() ?? '/proc/self/cwd';
  const load = makeRequire(folder);
  for (const request of optionValues('--require')) load(request);
  mainModule = undefined;
  const code = optionValue('--eval');
  if (optionEnabled('--test')) require('./test/command').runTestCommand();
  else if (code !== undefined) {
    const result = compileFunction('return eval(code)', '[eval]', ['require', 'code'])(load, code);
    if (optionEnabled('--print')) console.log(result);
  } else {
    const filename = resolve(scriptArguments()[0] ?? '/dev/stdin', folder);
    if (process.argv) process.argv[1] = filename;
    load(filename);
  }
}
