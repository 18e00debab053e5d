// require() in a CommonJS module whose source came from a hook of module.register().

import { hasBuiltinScheme, isBuiltin, loadBuiltin } from '../builtins';
import { loadResolved } from '../commonjs/load';
import { Module } from '../commonjs/module';
import { prepared } from '../commonjs/run';
import { sourceText } from '../hooks';
import { pathOrUrl, urlOf } from '../resolving';
import { withoutTypes } from '../syntax';
import { readModule } from './read';
import { requireEsModule } from './require';
import { resolveImport } from './resolve';

export function requireThroughHooks(request: string, parent: Module): unknown {
  if (isBuiltin(request) || hasBuiltinScheme(request)) return loadBuiltin(request);
  const found = Module._resolveFilename(request, parent, false);
  // Hooks get what an import could have asked for, and that is never an addon.
  if (found.endsWith('.node')) return loadResolved({ filename: found }, parent, false);
  const attributes: Record<string, string> = found.endsWith('.json') ? { type: 'json' } : {};
  const resolved = resolveImport(urlOf(found), urlOf(parent.filename as string), attributes);
  const { url } = resolved;
  const filename = pathOrUrl(url);
  if (!Module._cache[filename] && !hasBuiltinScheme(url)) {
    const read = readModule(resolved, attributes);
    const code = withoutTypes({ source: sourceText(read.source ?? ''), format: read.format }, url);
    if (code.format === 'module') return requireEsModule(url, code.source, parent.filename ?? undefined);
    prepared.set(filename, code);
  }
  return loadResolved({ filename, url }, parent, false);
}
