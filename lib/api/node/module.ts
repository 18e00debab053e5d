import { builtinModules, isBuiltin } from '../../host/modules/builtins';
import { Module } from '../../host/modules/commonjs/loader';
import { createRequire } from '../../host/modules/commonjs/require';
import {
  compileCacheStatus,
  enableCompileCache,
  flushCompileCache,
  getCompileCacheDir,
} from '../../host/modules/compile-cache';
import { findPackageJSON } from '../../host/modules/find-package';
import { registerHooks } from '../../host/modules/hooks';
import { register } from '../../host/modules/register';
import { findSourceMap, getSourceMapsSupport, setSourceMapsSupport } from '../../host/modules/source-maps/registry';
import { SourceMap } from '../../host/modules/source-maps/source-map';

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
    require(import('../../host/modules/esm/builtin')).syncBuiltinESMExports();
  },
  stripTypeScriptTypes(code: unknown, options: unknown = undefined): string {
    return require(import('../../host/modules/typescript')).stripTypeScriptTypes(code, options);
  },
});
