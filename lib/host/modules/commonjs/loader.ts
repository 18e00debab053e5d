// Puts the CommonJS loader together, under the names by which tools know its parts.

import { optionEnabled } from '../../../core/library/options';
import { onStart } from '../../../core/library/startup';
import { join } from '../../../core/path/posix';
import { kindOf } from '../../../native/resolver';
import { workingFolder } from '../resolving';
import { load, loadFile } from './load';
import { kParent, Module, moduleAt, type Parent } from './module';
import { requireFrom } from './require';
import { findPath, initPaths, nodeModulePaths, resolveFilename, resolveLookupPaths } from './resolve';
import { compile } from './run';

let preloading = false;
let warnedOfParent = false;

export function preloadModules(requests: unknown): void {
  if (!Array.isArray(requests) || requests.length === 0) return;
  const parent = moduleAt(join(workingFolder(), 'preload'), 'internal/preload');
  preloading = true;
  try {
    for (const request of requests) parent.require(request);
  } finally {
    preloading = false;
  }
}

function warnOfParent(): void {
  if (warnedOfParent || !optionEnabled('--pending-deprecation')) return;
  warnedOfParent = true;
  process.emitWarning(
    'module.parent is deprecated due to accuracy issues. Please use require.main to find program entry point instead.',
    'DeprecationWarning',
    'DEP0144',
  );
}

Object.assign(Module, {
  _load: load,
  _resolveFilename: resolveFilename,
  _resolveLookupPaths: resolveLookupPaths,
  _findPath: findPath,
  _nodeModulePaths: nodeModulePaths,
  _initPaths: initPaths,
  _preloadModules: preloadModules,
  _stat: (path: string) => kindOf(path),
});
Object.assign(Module.prototype, { load: loadFile, require: requireFrom, _compile: compile });
Object.defineProperties(Module.prototype, {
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
