// CommonJS and JSON files as ES modules. They stay in require.cache, so that each runs once.

import type { AnyFunction } from '../../../core/errors/validate';
import { lazy } from '../../../core/library/lazy';
import { findText, saveText } from '../../../native/compile-cache';
import { firstExports, loadResolved } from '../commonjs/load';
import { Module, moduleAt } from '../commonjs/module';
import { prepared, readSource } from '../commonjs/run';
import { hookThread, loadHooks, resolveHooks } from '../hooks';
import { fileFormat, pathOrUrl } from '../resolving';
import { parseJson, withoutTypes } from '../syntax';
import { entryPoint, type ModuleRecord, syntheticRecord } from './record';

interface Lexed {
  exports: string[];
  reexports: string[];
}

const lexer = lazy<{ parse(source: string): Lexed }>(() => require(import('cjs-module-lexer')));

/** The lexer is slow until it has been optimized, which a start is too short for, so its answers are cached. */
function lex(source: string): Lexed {
  let json = findText('exports', source);
  if (json === undefined) {
    const { exports, reexports } = lexer().parse(source);
    // With no prototypes, so that what this script has done to them does not decide what other programs find.
    const bare = (names: string[]) => Object.setPrototypeOf(names, null);
    json = JSON.stringify({ __proto__: null, exports: bare(exports), reexports: bare(reexports) });
    saveText('exports', source, json);
  }
  return JSON.parse(json);
}

/** Adds the names that a file seems to export, without running it. A file that defeats the lexer has none. */
function findExportNames(filename: string, source: () => string, names: Set<string>, seen: Set<string>): void {
  seen.add(filename);
  let reexports: string[] = [];
  try {
    const found = lex(source());
    for (const name of found.exports) names.add(name);
    reexports = found.reexports;
  } catch {}
  for (const request of reexports) {
    try {
      const other = Module._resolveFilename(request, moduleAt(filename));
      if (!other.startsWith('/') || seen.has(other)) continue;
      const format = fileFormat(other);
      if (format === 'json' || format === 'addon') continue;
      findExportNames(other, () => withoutTypes({ source: readSource(other), format }, other).source, names, seen);
    } catch {
      // Running the file will report it, if it matters.
    }
  }
}

function ownValue(exports: unknown, name: string): unknown {
  try {
    return Object.hasOwn(exports as object, name) ? (exports as Record<string, unknown>)[name] : undefined;
  } catch {
    // A getter that throws must not fail an import that never uses it.
    return undefined;
  }
}

export function commonJsRecord(url: string, source: string, body: AnyFunction | undefined): ModuleRecord {
  const filename = pathOrUrl(url);
  const names = new Set(['default', 'module.exports']);
  findExportNames(filename, () => source, names, new Set());
  let unused: { source: string; format: string; body?: AnyFunction } | undefined = { source, format: 'commonjs', body };
  return syntheticRecord(url, 'commonjs', [...names], () => {
    if (unused && !Module._cache[filename]) prepared.set(filename, unused);
    unused = undefined;
    const isMain = url === entryPoint.url;
    const parent = isMain ? null : undefined;
    const earlier = Module._cache[filename];
    const current =
      resolveHooks.active || loadHooks.active || hookThread.load || filename === url
        ? loadResolved({ filename, url }, parent, isMain)
        : Module._load(filename, parent, isMain);
    prepared.delete(filename);
    const isUnhooked = earlier !== undefined && current === earlier.exports && firstExports.has(earlier);
    const exports = isUnhooked ? firstExports.get(earlier) : current;
    return (name) => (name === 'default' || name === 'module.exports' ? exports : ownValue(exports, name));
  });
}

export function jsonRecord(url: string, text: string): ModuleRecord {
  const filename = pathOrUrl(url);
  const shared = url.startsWith('file:') && !/[?#]/.test(url);
  let module = shared ? Module._cache[filename] : undefined;
  if (!module?.loaded) {
    module = Object.assign(new Module(filename), { filename, exports: parseJson(text, filename), loaded: true });
    if (shared) Module._cache[filename] = module;
  }
  const { exports } = module;
  return syntheticRecord(url, 'json', ['default'], () => () => exports);
}
