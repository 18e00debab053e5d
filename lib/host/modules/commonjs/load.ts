// From a file name to a module in the cache.

import { basename, dirname } from '../../../core/path/posix';
import { isProxy } from '../../../core/util/types';
import { reportLoad } from '../../../native/resolver';
import { hasBuiltinScheme, isBuiltin, loadBuiltin } from '../builtins';
import { ERR_REQUIRE_CYCLE_MODULE } from '../errors';
import { loadHooks, madeByHookThread, resolveHooks } from '../hooks';
import { substitutes } from '../substitutes';
import { adopt, Module, type Parent, parentOf } from './module';
import { moduleUrl, type Resolution, resolveWithHooks } from './resolve';
import { evaluatingEsModules, prepared, readWithHooks, runPrepared } from './run';

// By the folder that asks, and then by request.
const knownFilenames = new Map<string, Map<string, string>>();

// The prototype of unfinished exports while a cycle exposes them.
const warnOfMissing = new Proxy(
  {},
  {
    get(target, key) {
      if (key !== '__esModule' && !(key in target)) {
        process.emitWarning(
          `Accessing non-existent property '${String(key)}' of module exports inside circular dependency`,
        );
      }
      return Reflect.get(target, key);
    },
  },
);

function swapPrototype(exports: unknown, from: object, to: object): void {
  if (exports && !isProxy(exports) && Object.getPrototypeOf(exports) === from) {
    if (to === Object.prototype || !Object.hasOwn(exports, '__esModule')) Reflect.setPrototypeOf(exports, to);
  }
}

function reuse(module: Module, parent: Parent): unknown {
  adopt(parent, module);
  if (module.loaded === false) {
    if (evaluatingEsModules.has(module)) {
      throw ERR_REQUIRE_CYCLE_MODULE(`require() ES Module ${module.filename}`, parentOf(module)?.filename ?? undefined);
    }
    // A mock that a tool put in the cache never finishes loading.
    if (loading.has(module)) swapPrototype(module.exports, Object.prototype, warnOfMissing);
  }
  return module.exports;
}

export const loading = new Set<Module>();

export function load(request: string, parent?: Parent, isMain = false): unknown {
  if (madeByHookThread.size > 0 && madeByHookThread.has(parent?.filename))
    return require(import('../esm/hooked-require')).requireThroughHooks(request, parent as Module);
  const hooked = resolveHooks.active || loadHooks.active || substitutes.size > 0;
  if (!hooked && hasBuiltinScheme(request)) return loadBuiltin(request);
  const known = parent && !hooked ? knownFilenames.getOrInsertComputed(parent.path, () => new Map()) : undefined;
  const lastTime = known?.get(request);
  const cached = lastTime && Module._cache[lastTime];
  if (cached) return reuse(cached, parent);

  const resolution = resolveWithHooks(request, parent, isMain);
  const substitute = hooked && substitutes.get(moduleUrl(resolution.filename));
  if (substitute) return substitute.forRequire();
  known?.set(request, resolution.filename);
  return loadResolved(resolution, parent, isMain);
}

export function loadResolved({ filename, url, format }: Resolution, parent: Parent, isMain: boolean): unknown {
  const cached = Module._cache[filename];
  if (cached && !hasBuiltinScheme(filename)) return reuse(cached, parent);
  const builtin = isBuiltin(filename) || hasBuiltinScheme(filename);
  if (builtin && (!loadHooks.active || readWithHooks(filename, moduleUrl(filename), 'builtin').format === 'builtin')) {
    prepared.delete(filename);
    return loadBuiltin(filename);
  }

  reportLoad(filename);
  const module = new Module(filename, parent);
  if (isMain) {
    module.id = '.';
    Object.assign(process, { mainModule: module });
  }
  Module._cache[filename] = module;
  loading.add(module);
  let failed = true;
  try {
    if (loadHooks.active && !prepared.has(filename)) readWithHooks(filename, url ?? moduleUrl(filename), format);
    module.load(filename);
    failed = false;
  } finally {
    // Not `catch`: throwing again would lose the place of the first throw.
    loading.delete(module);
    prepared.delete(filename);
    if (failed) forget(module, filename, parent);
    else swapPrototype(module.exports, warnOfMissing, Object.prototype);
  }
  return module.exports;
}

function forget(module: Module, filename: string, parent: Parent): void {
  delete Module._cache[filename];
  const index = parent?.children?.indexOf(module) ?? -1;
  if (index >= 0) parent?.children.splice(index, 1);
}

/** The longest ending of a file's name that has a handler. */
function handledExtension(filename: string): string {
  const name = basename(filename);
  for (let dot = name.indexOf('.', 1); dot > 0; dot = name.indexOf('.', dot + 1)) {
    if (Module._extensions[name.slice(dot)]) return name.slice(dot);
  }
  return '.js';
}

/** What each module exported when it had run, which is what an import gets. */
export const firstExports = new WeakMap<Module, unknown>();

export function loadFile(this: Module, filename: string): void {
  this.filename ??= filename;
  this.paths ??= Module._nodeModulePaths(dirname(filename));
  const extension = handledExtension(filename);
  // A load hook may give a file a format that its extension does not have.
  if (extension === '.json' && prepared.has(filename)) runPrepared(this, filename);
  else Module._extensions[extension](this, filename);
  this.loaded = true;
  firstExports.set(this, this.exports);
}
