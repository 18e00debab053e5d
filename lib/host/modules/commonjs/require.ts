// The `require` function that a module is given.

import { tracingChannel } from '../../../core/diagnostics/channel';
import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { checkString } from '../../../core/errors/validate';
import { urlToPath } from '../../../native/resolver';
import { Module, moduleAt, type ResolveOptions } from './module';
import { resolveWithHooks } from './resolve';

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
    return resolveWithHooks(request, module, false, options).filename;
  }
  resolve.paths = function paths(request: unknown): string[] | null {
    checkString(request, 'request');
    return Module._resolveLookupPaths(request, module);
  };
  require.resolve = resolve;
  require.main = process.mainModule;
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
  return makeRequire(moduleAt(path.endsWith('/') ? `${path}noop.js` : path));
}
