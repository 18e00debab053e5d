import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';
import { builtinModules, isBuiltin } from '../internal/modules/builtins';
import { Module } from '../internal/modules/commonjs/loader';
import { createRequire } from '../internal/modules/commonjs/require';
import { findPackageJSON } from '../internal/modules/find-package';
import { registerHooks } from '../internal/modules/hooks';
import { findSourceMap, getSourceMapsSupport, setSourceMapsSupport } from '../internal/modules/source-maps/registry';
import { SourceMap } from '../internal/modules/source-maps/source-map';

const compileCacheStatus = Object.freeze({ __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

const missing = (name: string) => () => {
  throw ERR_NOT_IMPLEMENTED(`module.${name}()`);
};

export default Object.assign(Module, {
  Module,
  builtinModules,
  constants: Object.freeze({ __proto__: null, compileCacheStatus }),
  createRequire,
  findPackageJSON,
  findSourceMap,
  getSourceMapsSupport,
  isBuiltin,
  setSourceMapsSupport,
  SourceMap,
  registerHooks,
  syncBuiltinESMExports(): void {
    (
      require('../internal/modules/esm/builtin') as typeof import('../internal/modules/esm/builtin')
    ).syncBuiltinESMExports();
  },

  // These never throw: a program must run the same with no cache.
  enableCompileCache: () => ({ status: compileCacheStatus.FAILED, message: 'gyre has no compile cache' }),
  getCompileCacheDir: () => undefined,
  flushCompileCache() {},

  register: missing('register'),
  stripTypeScriptTypes: missing('stripTypeScriptTypes'),
});
