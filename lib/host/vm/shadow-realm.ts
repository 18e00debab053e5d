// A ShadowRealm imports its own copies of ES modules, and nothing else: no built-ins, CommonJS or hooks.

import * as native from '../../native/es-module';
import * as resolver from '../../native/resolver';
import { onShadowRealm } from '../../native/script';
import { hasBuiltinScheme } from '../modules/builtins';
import { type Importer, importers } from '../modules/dynamic-import';
import { ERR_UNKNOWN_BUILTIN_MODULE } from '../modules/errors';
import { NO_LIMITS } from '../modules/esm/record';
import { resolving, workingFolderUrl } from '../modules/resolving';
import { settings } from '../modules/settings';

function resolve(specifier: string, parentUrl: string): string {
  if (hasBuiltinScheme(specifier)) throw ERR_UNKNOWN_BUILTIN_MODULE(specifier);
  const url = resolver.resolveUrl(specifier, parentUrl, settings().importConditions);
  if (hasBuiltinScheme(url))
    throw new Error(`Cannot find package '${specifier}': a ShadowRealm has no built-in modules`);
  return resolver.locate(url, parentUrl, settings().keepLinks);
}

function importerFor(context: object): Importer {
  const modules = new Map<string, native.ModuleHandle>();

  function load(specifier: string, parentUrl: string): native.ModuleHandle {
    const url = resolving(() => resolve(specifier, parentUrl));
    const known = modules.get(url);
    if (known) return known;
    const source = resolver.readSource(resolver.urlToPath(url));
    const handle = native.compile(source, { name: url, context }, (meta) => Object.assign(meta, { url })).value;
    modules.set(url, handle);
    native.link(
      handle,
      native.requests(handle).map((request) => load(request.specifier, url)),
    );
    return handle;
  }

  return async (specifier, _attributes, _phase, referrer) => {
    await undefined;
    const handle = load(specifier, modules.has(referrer as string) ? (referrer as string) : workingFolderUrl());
    native.instantiate(handle);
    await native.evaluate(handle, NO_LIMITS);
    return native.namespaceOf(handle);
  };
}

export function enableShadowRealms(): void {
  onShadowRealm((context) => importers.set(context, importerFor(context)));
}
