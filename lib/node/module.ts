import { builtinModules, isBuiltin } from '../internal/modules/builtins';
import { Module } from '../internal/modules/commonjs/loader';
import { createRequire } from '../internal/modules/commonjs/require';
import {
  compileCacheStatus,
  enableCompileCache,
  flushCompileCache,
  getCompileCacheDir,
} from '../internal/modules/compile-cache';
import { findPackageJSON } from '../internal/modules/find-package';
import { registerHooks } from '../internal/modules/hooks';
import { register } from '../internal/modules/register';
import { findSourceMap, getSourceMapsSupport, setSourceMapsSupport } from '../internal/modules/source-maps/registry';
import { SourceMap } from '../internal/modules/source-maps/source-map';

export default Object.assign(Module, {
  Module,
  builtinModules,
  constants: Object.freeze({ __proto__: null, compileCacheStatus }),
  createRequire,
  enableCompileCache,
  findPackageJSON,
  findSourceMap,
  flushCompileCache,
  getCompileCacheDir,
  getSourceMapsSupport,
  isBuiltin,
  setSourceMapsSupport,
  SourceMap,
  register,
  registerHooks,
  syncBuiltinESMExports(): void {
    (
      require('../internal/modules/esm/builtin') as typeof import('../internal/modules/esm/builtin')
    ).syncBuiltinESMExports();
  },
  stripTypeScriptTypes(code: unknown, options: unknown = undefined): string {
    return (
      require('../internal/modules/typescript') as typeof import('../internal/modules/typescript')
    ).stripTypeScriptTypes(code, options);
  },
});
