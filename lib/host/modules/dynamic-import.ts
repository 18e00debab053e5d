// Sends each import() to the loader that the calling code was compiled for.

import { lazy } from '../../core/library/lazy';
import { onStart } from '../../core/library/startup';
import { type Attributes, type Phase, setImportHook } from '../../native/es-module';
import { ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING } from './errors';
import { urlOf, workingFolderUrl } from './resolving';

export const esmLoader = lazy(() => require(import('./esm/import')));

export type Importer = (specifier: string, attributes: Attributes, phase: Phase, referrer: unknown) => Promise<unknown>;

/** By the symbol that node:vm compiled code with, or, for code that no script owns, by its context. */
export const importers = new WeakMap<symbol | object, Importer>();

export const defaultImporter: Importer = (specifier, attributes, phase, referrer) => {
  const parentUrl = typeof referrer === 'string' && referrer ? urlOf(referrer) : workingFolderUrl();
  return esmLoader().importModule(specifier, parentUrl, attributes, phase);
};

onStart(() =>
  setImportHook(async (specifier, attributes, phase, referrer, id, context) => {
    const key = id ?? context;
    const importer = key === undefined ? defaultImporter : importers.get(key);
    if (!importer) throw ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING();
    return await importer(specifier, attributes, phase, referrer);
  }),
);
