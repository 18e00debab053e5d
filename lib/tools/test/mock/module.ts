// mock.module().

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_STATE } from '../../../core/errors/common';
import { checkBoolean, checkObject } from '../../../core/errors/validate';
import { URL } from '../../../core/url/url';
import { moduleAt } from '../../../host/modules/commonjs/module';
import { moduleUrl, resolveWithHooks } from '../../../host/modules/commonjs/resolve';
import { readModule } from '../../../host/modules/esm/read';
import { type ModuleRecord, syntheticRecord } from '../../../host/modules/esm/record';
import { resolveImport } from '../../../host/modules/esm/resolve';
import { pathOrUrl, urlOf } from '../../../host/modules/resolving';
import { type Substitute, substitutes } from '../../../host/modules/substitutes';
import type { Attributes } from '../../../native/es-module';

type Exports = Record<string, unknown>;

function parseExports({ exports, namedExports, defaultExport }: Record<string, unknown>): Exports {
  if (exports === undefined) {
    if (namedExports !== undefined) checkObject(namedExports, 'options.namedExports');
    return { ...namedExports, ...(defaultExport !== undefined && { default: defaultExport }) };
  }
  checkObject(exports, 'options.exports');
  if (namedExports === undefined && defaultExport === undefined) return { ...exports };
  const other = namedExports === undefined ? 'defaultExport' : 'namedExports';
  throw ERR_INVALID_ARG_VALUE('options.exports', exports, `cannot be used with 'options.${other}'`);
}

function asCommonJs({ default: whole = {}, ...named }: Exports): unknown {
  if (Object.keys(named).length === 0) return whole;
  if (Object(whole) === whole) return Object.assign(whole as object, named);
  throw new Error('Cannot create mock because named exports cannot be applied to the provided default export.');
}

/** A package may give import and require() different files, and only require() guesses extensions. */
function urlsOf(specifier: string, parentUrl: string): string[] {
  const urls = new Set<string>();
  const failures: unknown[] = [];
  for (const resolve of [
    () => resolveImport(specifier, parentUrl, Object.create(null)).url,
    () => moduleUrl(resolveWithHooks(specifier, moduleAt(pathOrUrl(parentUrl)), false).filename),
  ]) {
    try {
      urls.add(resolve());
    } catch (error) {
      failures.push(error);
    }
  }
  if (urls.size === 0) throw failures[0];
  return [...urls];
}

function makeSubstitute(url: string, exports: Exports, cache: boolean): Substitute {
  let required: unknown;
  let imported: ModuleRecord | undefined;
  function forRequire(): unknown {
    if (!cache || required === undefined) required = asCommonJs(exports);
    return required;
  }
  function forImport(attributes: Attributes): ModuleRecord {
    const format = readModule({ url }, attributes).format ?? 'module';
    if (cache && imported) return imported;
    const isCommonJs = format === 'builtin' || format.startsWith('commonjs');
    const names = Object.keys(isCommonJs ? { ...exports, default: true } : exports);
    imported = syntheticRecord(url, format, names, () => {
      const values = isCommonJs ? { ...exports, default: forRequire() } : exports;
      return (name) => Reflect.get(values, name);
    });
    return imported;
  }
  return { forRequire, forImport };
}

export class MockModuleContext {
  #urls: string[];

  /** `caller` is the file from which the specifier is resolved. */
  constructor(specifier: unknown, options: unknown, caller: string) {
    if (typeof specifier !== 'string' && !(specifier instanceof URL))
      throw ERR_INVALID_ARG_TYPE('specifier', ['string', 'URL'], specifier);
    checkObject(options, 'options');
    const { cache = false, ...given } = options as Record<string, unknown>;
    checkBoolean(cache, 'options.cache');
    const exports = parseExports(given);
    this.#urls = urlsOf(`${specifier}`, urlOf(caller));
    if (this.#urls.some((url) => substitutes.has(url)))
      throw ERR_INVALID_STATE(`Cannot mock '${specifier}'. The module is already mocked.`);
    for (const url of this.#urls) substitutes.set(url, makeSubstitute(url, exports, cache));
  }

  restore(): void {
    for (const url of this.#urls.splice(0)) substitutes.delete(url);
  }
}
