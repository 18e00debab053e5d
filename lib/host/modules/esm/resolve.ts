// From an import's specifier to a URL.

import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import type { CodedError } from '../../../core/errors/define';
import { relative } from '../../../core/path/posix';
import type { Attributes } from '../../../native/es-module';
import * as native from '../../../native/resolver';
import { Module, moduleAt } from '../commonjs/module';
import { hookThread, type ResolveContext, type Resolved, resolveHooks } from '../hooks';
import {
  fileFormat,
  followsLinksByScript,
  pathOrUrl,
  realPathByScript,
  resolving,
  withoutWarnings,
  workingFolderUrl,
} from '../resolving';
import { settings } from '../settings';

const NOT_A_FILE = ['ERR_MODULE_NOT_FOUND', 'ERR_UNSUPPORTED_DIR_IMPORT'];

/** How to import what require() would have found. */
function suggestion(specifier: string, parentUrl: string): string | undefined {
  try {
    const parent = moduleAt(native.urlToPath(parentUrl));
    const found = withoutWarnings(() => Module._resolveFilename(pathOrUrl(specifier), parent));
    if (specifier.startsWith('.')) return relative(parent.path, found).replace(/^(?!\.\.\/)/, './');
    return /^(\/|file:)/.test(specifier) ? native.pathToUrl(found) : found.split('/node_modules/').at(-1);
  } catch {
    return undefined;
  }
}

export function resolveDefault(
  specifier: string,
  { parentURL, conditions = settings().importConditions }: ResolveContext,
): Resolved {
  if (!Array.isArray(conditions)) throw ERR_INVALID_ARG_VALUE('conditions', conditions, 'expected an array');
  const parent = `${parentURL ?? workingFolderUrl()}`;
  const url = resolving(() => native.resolveUrl(`${specifier}`, parent, conditions));
  if (!url.startsWith('file:')) return { url };
  const keepLinks = parentURL === undefined ? settings().keepMainLink : settings().keepLinks;
  try {
    const byScript = !keepLinks && followsLinksByScript();
    const found = resolving(() => native.locate(url, parent, keepLinks || byScript));
    if (!byScript) return { url: found };
    const [queryAndFragment = ''] = /[?#].*/.exec(found) ?? [];
    return { url: native.pathToUrl(realPathByScript(native.urlToPath(found))) + queryAndFragment };
  } catch (thrown) {
    const error = thrown as CodedError;
    if (error.code === 'ERR_INVALID_FILE_URL_HOST') Object.assign(error, { input: specifier, module: parent });
    if (!NOT_A_FILE.includes(error.code)) throw error;
    native.reportLoad(url);
    const meant = suggestion(specifier, parent);
    if (meant) error.message += `\nDid you mean to import "${meant}"?`;
    throw Object.defineProperty(error, 'url', { value: url, enumerable: true, writable: true, configurable: true });
  }
}

/** For hooks, which pick what to rewrite by its format. That is null if only the source can tell. */
export function resolveWithFormat(specifier: string, context: ResolveContext): Resolved {
  const { url } = resolveDefault(specifier, context);
  if (!url.startsWith('file:')) return { url };
  const format = fileFormat(pathOrUrl(url));
  return { url, format: format === 'ambiguous' || format === 'typescript' ? null : format };
}

/** The entry point has no parent. */
export function resolveImport(
  specifier: string,
  parentURL: string | undefined,
  importAttributes: Attributes,
): Resolved {
  return resolveHooks.run(
    specifier,
    { parentURL, conditions: settings().importConditions, importAttributes },
    hookThread.resolve ?? (resolveHooks.active ? resolveWithFormat : resolveDefault),
  );
}

/** As import.meta.resolve() does it: the file need not exist. */
export function resolveToUrl(specifier: string, parentUrl: string): string {
  try {
    return resolveImport(specifier, parentUrl, Object.create(null)).url;
  } catch (thrown) {
    const error = thrown as CodedError & { url?: string };
    if (NOT_A_FILE.includes(error?.code) && error.url) return error.url;
    throw error;
  }
}
