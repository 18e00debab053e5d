// A module in the graph of imports, whatever its format.

import { optionEnabled } from '../../../core/library/options';
import { dirname } from '../../../core/path/posix';
import { compileModule } from '../../../native/compile-cache';
import * as native from '../../../native/es-module';
import { urlToPath } from '../../../native/resolver';
import { isHookThread } from '../register';
import { withSourceMap } from '../source-maps/registry';
import { resolveToUrl } from './resolve';

export interface ModuleRecord {
  url: string;
  format: string;
  handle: native.ModuleHandle;
  /** Set once its imports have been loaded. */
  dependencies?: { specifier: string; record: ModuleRecord }[];
  /** Kept until then. */
  text?: string;
  /** What `import source` gives. */
  sourceObject?: object;
  /** Told of the source of each module that imports this, or of none if any export may be used. */
  onImport?(text: string | undefined): void;
}

export const NO_LIMITS = { breakOnSigint: false, displayErrors: false };

export const entryPoint: { url?: string } = {};

function fillMeta(meta: Record<string, unknown>, url: string): void {
  if (url.startsWith('file:')) {
    const filename = urlToPath(url);
    meta.dirname = dirname(filename);
    meta.filename = filename;
  }
  meta.main = url === entryPoint.url;
  // Node documents that hooks lack it.
  if (!isHookThread()) {
    meta.resolve = function resolve(specifier: unknown, parent: unknown = url) {
      return resolveToUrl(`${specifier}`, optionEnabled('--experimental-import-meta-resolve') ? `${parent}` : url);
    };
  }
  meta.url = url;
}

export function textRecord(url: string, text: string): ModuleRecord {
  const handle = withSourceMap(
    compileModule(text, { name: url }, (meta) => fillMeta(meta, url)),
    url,
    text,
  );
  return { url, format: 'module', handle, text };
}

/** `evaluate` gives the value of each name. */
export function syntheticRecord(
  url: string,
  format: string,
  names: string[],
  evaluate: () => (name: string) => unknown,
): ModuleRecord {
  const handle = native.synthesize(url, names, undefined, () => {
    const valueFor = evaluate();
    for (const name of names) native.setExport(handle, name, valueFor(name));
  });
  return { url, format, handle, dependencies: [] };
}
