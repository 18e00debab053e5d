// Puts `Module` together, under the names by which tools know its parts. Scripts get it as node:module and as
// `module.constructor`. The parts import the bare class from commonjs/module.ts, and call each other through it.

import { defineLazyClasses, defineLazyFunctions, defineLazyValue } from '../../core/library/lazy';
import { wantsPendingDeprecations } from '../../core/library/options';
import { onStart } from '../../core/library/startup';
import { kindOf } from '../../native/resolver';
import { builtinModules, isBuiltin } from './builtins';
import { load, loadFile } from './commonjs/load';
import { kParent, Module, type Parent } from './commonjs/module';
import { preloading, preloadModules } from './commonjs/preload';
import { createRequire, requireFrom } from './commonjs/require';
import { findPath, initPaths, nodeModulePaths, resolveFilename, resolveLookupPaths } from './commonjs/resolve';
import { compile, extensions, WRAPPER, wrap } from './commonjs/run';
import { runEntryPoint } from './entry';
import { registerHooks } from './hooks';
import { register } from './register';
import { findSourceMap, getSourceMapsSupport, setSourceMapsSupport } from './source-maps/registry';

let warnedOfParent = false;

function warnOfParent(): void {
  if (warnedOfParent || !wantsPendingDeprecations()) return;
  warnedOfParent = true;
  process.emitWarning(
    'module.parent is deprecated due to accuracy issues. Please use require.main to find program entry point instead.',
    'DeprecationWarning',
    'DEP0144',
  );
}

Object.assign(Module, {
  _cache: Object.create(null),
  _pathCache: Object.create(null),
  wrap,
  wrapper: [...WRAPPER],
  _extensions: Object.assign(Object.create(null), extensions),
  _load: load,
  _resolveFilename: resolveFilename,
  _resolveLookupPaths: resolveLookupPaths,
  _findPath: findPath,
  _nodeModulePaths: nodeModulePaths,
  _initPaths: initPaths,
  _preloadModules: preloadModules,
  _stat: (path: string) => kindOf(path),
  runMain: runEntryPoint,
  Module,
  builtinModules,
  createRequire,
  findSourceMap,
  getSourceMapsSupport,
  isBuiltin,
  setSourceMapsSupport,
  register,
  registerHooks,
  syncBuiltinESMExports(): void {
    require(import('./esm/builtin')).syncBuiltinESMExports();
  },
  stripTypeScriptTypes(code: unknown, options: unknown = undefined): string {
    return require(import('./typescript')).stripTypeScriptTypes(code, options);
  },
});
// Every program has `Module`, and few use these, so they stay out of the snapshot.
const compileCache = () => require(import('./compile-cache'));
defineLazyFunctions(Module, compileCache, ['enableCompileCache', 'flushCompileCache', 'getCompileCacheDir']);
defineLazyValue(Module, 'constants', () =>
  Object.freeze({ __proto__: null, compileCacheStatus: compileCache().compileCacheStatus }),
);
defineLazyFunctions(Module, () => require(import('./find-package')), ['findPackageJSON']);
defineLazyClasses(Module, () => require(import('./source-maps/source-map')), ['SourceMap']);

Object.assign(Module.prototype, { load: loadFile, require: requireFrom, _compile: compile });
Object.defineProperties(Module.prototype, {
  // So that a setter which a script has put on Object.prototype does not get each module's exports.
  exports: { value: undefined, writable: true, configurable: true },
  isPreloading: { get: () => preloading },
  parent: {
    get(this: Module) {
      warnOfParent();
      return this[kParent];
    },
    set(this: Module, parent: Parent) {
      warnOfParent();
      this[kParent] = parent;
    },
  },
});
onStart(initPaths);

export { Module };
