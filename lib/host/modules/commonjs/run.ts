// From a file's source to its exports.

import type { AnyFunction } from '../../../core/errors/validate';
import { lazy } from '../../../core/library/lazy';
import { basename, dirname, extname, resolve } from '../../../core/path/posix';
import { debugging } from '../../../core/process/debugging';
import { fs } from '../../../io/fs/public';
import * as resolver from '../../../native/resolver';
import { compileScript, runScript } from '../../../native/script';
import { ERR_REQUIRE_ESM } from '../errors';
import { loadHooks, sourceText } from '../hooks';
import { fileFormat, pathOrUrl } from '../resolving';
import { settings } from '../settings';
import { tieSourceMap } from '../source-maps/registry';
import {
  type Code,
  compileCommonJs,
  isAboutModuleSyntax,
  isMeantAsModule,
  parseJson,
  warnOfMissingType,
  withoutTypes,
} from '../syntax';
import { Module, parentOf } from './module';
import { makeRequire } from './require';

const esm = lazy(() => require(import('../esm/require')));

export interface Prepared extends Code {
  /** The source, compiled. */
  body?: AnyFunction;
}

/** By file name: what a load hook or the ES module loader has read already. */
export const prepared = new Map<string, Prepared>();
export const evaluatingEsModules = new Set<Module>();

export const WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];
export const wrap = (source: string) => Module.wrapper[0] + source + Module.wrapper[1];

function formatOf(filename: string): string | undefined {
  const format = fileFormat(resolve(filename));
  // A file with no extension may be CommonJS even in a package of ES modules.
  if (format === 'ambiguous' || format === 'wasm' || (format === 'module' && !extname(filename))) return undefined;
  return format;
}

// Tools patch fs.readFileSync() to change what a module says, or to serve it from an archive.
const { readFileSync } = fs;

export function readSource(filename: string): string {
  if (fs.readFileSync === readFileSync) return resolver.readSource(filename);
  return `${fs.readFileSync(filename, 'utf8')}`.replace(/^\uFEFF/, '');
}

export function readWithHooks(filename: string, url: string, hint: string | null | undefined): Prepared {
  const format = hint ?? (url.startsWith('file:') ? formatOf(filename) : undefined);
  const context = { format, conditions: settings().requireConditions, importAttributes: undefined };
  const loaded = loadHooks.run(url, context, (wanted, changed) => ({
    format: changed.format,
    source: wanted.startsWith('node:') || changed.format === 'addon' ? null : readSource(pathOrUrl(wanted)),
  }));
  const source = loaded.source ?? (loaded.format === 'commonjs' && url.startsWith('file:') ? readSource(filename) : '');
  const result = { format: loaded.format, source: sourceText(source) };
  prepared.set(filename, result);
  return result;
}

export function runPrepared(module: Module, filename: string): void {
  const { source, format } = prepared.get(filename) as Prepared;
  if (format === 'json') module.exports = parseJson(source, filename);
  else module._compile(source, filename, format);
}

export const extensions = {
  '.js'(module: Module, filename: string) {
    if (prepared.has(filename)) runPrepared(module, filename);
    else module._compile(readSource(filename), filename, formatOf(filename));
  },
  '.json'(module: Module, filename: string) {
    module.exports = parseJson(readSource(filename), filename);
  },
  '.node'(module: Module, filename: string) {
    process.dlopen(module, filename);
  },
};

function compileBody(source: string, filename: string): AnyFunction {
  if (Module.wrap !== wrap || Module.wrapper[0] !== WRAPPER[0] || Module.wrapper[1] !== WRAPPER[1]) {
    const script = compileScript(Module.wrap(source.replace(/^#!/, '//')), { name: filename }).value;
    return runScript(script, undefined, { breakOnSigint: false, displayErrors: false }) as AnyFunction;
  }
  const ready = prepared.get(filename);
  return ready?.body && ready.source === source ? ready.body : compileCommonJs(source, filename);
}

/** Returns undefined for an ES module. */
export function compileAs(format: string | null | undefined, source: string, filename: string, isMain: boolean) {
  if (format === 'module') return undefined;
  try {
    return compileBody(source, filename);
  } catch (error) {
    const { detectModule, requireModule } = settings();
    const mayBeModule = format !== 'commonjs' && detectModule && (requireModule || isMain);
    if (mayBeModule && isMeantAsModule(source, error)) return undefined;
    if (isAboutModuleSyntax(error)) {
      // At once: the error is about to end the program, and a queued warning with it.
      const advice = 'Make sure to set "type": "module" in the nearest package.json file or use the .mjs extension.';
      process.emit(
        'warning',
        Object.assign(new Error(`Failed to load the ES module: ${filename}. ${advice}`), { name: 'Warning' }),
      );
    }
    throw error;
  }
}

function checkRequireIsAllowed(module: Module, source: string, filename: string): void {
  if (settings().requireModule) return;
  const parent = parentOf(module)?.filename;
  const name = basename(filename);
  const instead = 'dynamic import() which is available in all CommonJS modules';
  const advice =
    filename.endsWith('.js') && !/^\s*(import|export)\b/m.test(source)
      ? `either rename ${name} to end in .cjs, change the requiring code to use ${instead}, or change "type": "module" ` +
        `to "type": "commonjs" in ${resolver.scopeFile(filename)} to treat all .js files as CommonJS (using .mjs for ` +
        'all ES modules instead)'
      : `change the require of ${name}${parent ? ` in ${parent}` : ''} to a ${instead}`;
  throw ERR_REQUIRE_ESM(
    `require() of ES Module ${filename}${parent ? ` from ${parent}` : ''} not supported.\nInstead ${advice}.`,
  );
}

function runEsModule(module: Module, source: string, filename: string): void {
  if (module.id === '.') {
    // The entry point may use top-level await, and an ES module is never `require.main`.
    Object.assign(process, { mainModule: undefined });
    delete Module._cache[filename];
    require(import('../entry')).runEsEntry(filename, source);
    return;
  }
  const parent = parentOf(module)?.filename ?? undefined;
  checkRequireIsAllowed(module, source, filename);
  evaluatingEsModules.add(module);
  try {
    module.exports = esm().requireEsModule(filename, source, parent);
  } finally {
    evaluatingEsModules.delete(module);
  }
}

export function compile(this: Module, text: string, filename: string, given?: string | null): unknown {
  // Before its types are stripped, which may fail for a reason of its own.
  if (given === 'module-typescript' && this.id !== '.') checkRequireIsAllowed(this, text, filename);
  const { source, format } = withoutTypes({ source: text, format: given }, filename);
  const body = compileAs(format, source, filename, this.id === '.');
  if (!body && format !== 'module' && this.id === '.') warnOfMissingType(filename);
  if (!body) return runEsModule(this, source, filename);
  tieSourceMap(filename, this);
  const ownRequire = makeRequire(this);
  const folder = dirname(filename);
  if (debugging.pauseAtStart && (this.id === '.' || filename === debugging.firstFile)) debugging.pauseAtStart();
  return body.call(this.exports, this.exports, ownRequire, this, filename, folder);
}
