// require() in a CommonJS module whose source came from a hook of module.register().

import type { Attributes } from '../../../native/es-module';
import { hasBuiltinScheme, isBuiltin, loadBuiltin } from '../builtins';
import { loadResolved } from '../commonjs/load';
import { Module, type ResolveOptions } from '../commonjs/module';
import { prepared } from '../commonjs/run';
import { type Resolved, sourceText } from '../hooks';
import { pathOrUrl, urlOf } from '../resolving';
import { withoutTypes } from '../syntax';
import { readModule } from './read';
import { requireEsModule } from './require';
import { resolveImport } from './resolve';

/** Hooks get what an import could have asked for, and that is never an addon. */
function locate(request: string, parent: Module, options?: ResolveOptions): Resolved {
  const ask = (specifier: string) =>
    resolveImport(specifier, urlOf(parent.filename as string), attributesOf(specifier));
  let found: string;
  try {
    found = Module._resolveFilename(request, parent, false, options);
  } catch (notFound) {
    if (options?.paths !== undefined) throw notFound;
    // A hook may know the name.
    try {
      return ask(request);
    } catch {
      throw notFound;
    }
  }
  return found.endsWith('.node') ? { url: urlOf(found) } : ask(urlOf(found));
}

const attributesOf = (name: string): Attributes => (name.endsWith('.json') ? { type: 'json' } : {});

export function resolveThroughHooks(request: string, parent: Module, options?: ResolveOptions): string {
  return isBuiltin(request) ? request : pathOrUrl(locate(request, parent, options).url);
}

export function requireThroughHooks(request: string, parent: Module): unknown {
  if (isBuiltin(request) || hasBuiltinScheme(request)) return loadBuiltin(request);
  const resolved = locate(request, parent);
  const { url } = resolved;
  const filename = pathOrUrl(url);
  if (!Module._cache[filename] && !hasBuiltinScheme(url) && !filename.endsWith('.node')) {
    const read = readModule(resolved, resolved.importAttributes ?? attributesOf(filename));
    const code = withoutTypes({ source: sourceText(read.source ?? ''), format: read.format }, url);
    if (code.format === 'module') return requireEsModule(url, code.source, parent.filename ?? undefined);
    prepared.set(filename, code);
  }
  return loadResolved({ filename, url }, parent, false);
}
