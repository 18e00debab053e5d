// The `require` function that a module is given.

import { tracingChannel } from '../../../core/diagnostics/channel';
import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { checkString } from '../../../core/errors/validate';
import { lazy } from '../../../core/library/lazy';
import { urlToPath } from '../../../native/resolver';
import { madeByHookThread } from '../hooks';
import { Module, moduleAt, type ResolveOptions } from './module';
import { givenUrls, resolveWithHooks } from './resolve';

const hookedRequire = lazy(() => require(import('../esm/hooked-require')));
const tracing = tracingChannel('module.require');

/** `Module.prototype.require`. */
export function requireFrom(this: Module, id: unknown): unknown {
  checkString(id, 'id');
  if (id === '') throw ERR_INVALID_ARG_VALUE('id', id, 'must be a non-empty string');
  if (!tracing.hasSubscribers) return Module._load(id, this, false);
  return tracing.traceSync(() => Module._load(id, this, false), { parentFilename: this?.filename, id });
}

export function makeRequire(module: Module) {
  function require(id: string): unknown {
    return module.require(id);
  }
  function resolve(request: unknown, options?: ResolveOptions): string {
    checkString(request, 'request');
    if (madeByHookThread.has(module.filename)) return hookedRequire().resolveThroughHooks(request, module, options);
    return resolveWithHooks(request, module, false, options).filename;
  }
  resolve.paths = function paths(request: unknown): string[] | null {
    checkString(request, 'request');
    return Module._resolveLookupPaths(request, module);
  };
  require.resolve = resolve;
  // Defined, since a script may have put a setter of this name on Object.prototype.
  Object.defineProperty(require, 'main', {
    value: process.mainModule,
    writable: true,
    enumerable: true,
    configurable: true,
  });
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

export function createRequire(filename: unknown) {
  const given = typeof filename === 'string' ? filename : (filename as URL | undefined)?.href;
  if (typeof given !== 'string' || !/^(file:\/)?\//.test(given)) {
    throw ERR_INVALID_ARG_VALUE(
      'filename',
      filename,
      'must be a file URL object, file URL string, or absolute path string',
    );
  }
  const path = given.startsWith('/') ? given : urlToPath(given);
  const module = moduleAt(path.endsWith('/') ? `${path}noop.js` : path);
  if (path !== given) givenUrls.set(module, given);
  return makeRequire(module);
}
