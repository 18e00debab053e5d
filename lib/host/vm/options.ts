// The options that scripts, functions, modules and contexts have in common.

import {
  checkBoolean,
  checkBytes,
  checkFunction,
  checkInt32,
  checkObject,
  checkUint32,
} from '../../core/errors/validate';
import { warnExperimental } from '../../core/util/experimental';
import type { Origin, RunOptions } from '../../native/script';
import { defaultImporter, type Importer, importers } from '../modules/dynamic-import';
import { keepingOutputs } from '../process/stdio';

export type Options = Record<string, unknown>;

export const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

// Shared, because V8 reuses a compiled script only for the same symbol.
const NO_IMPORTER = Symbol('no importer');

const mainImporter: Importer = (...request) => {
  warnExperimental('vm.USE_MAIN_CONTEXT_DEFAULT_LOADER');
  return defaultImporter(...request);
};

/** Makes an importer of `importModuleDynamically`, which is told that `referrer()` asks. */
export function toImporter(callback: unknown, referrer: () => unknown): Importer {
  if (callback === constants.USE_MAIN_CONTEXT_DEFAULT_LOADER) return mainImporter;
  checkFunction(callback, 'options.importModuleDynamically');
  return async (specifier, attributes, phase) => {
    const found = await callback(specifier, referrer(), attributes, phase);
    return require(import('./module')).importResult(found, specifier, phase);
  };
}

/** The code that is compiled with this origin keeps `referrer` alive. */
export function readOrigin(name: string, options: Options, referrer: () => unknown): Origin {
  const { lineOffset = 0, columnOffset = 0, cachedData, importModuleDynamically } = options;
  checkInt32(lineOffset, 'options.lineOffset');
  checkInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined) checkBytes(cachedData, 'options.cachedData');
  let importer: symbol = NO_IMPORTER;
  if (importModuleDynamically !== undefined) {
    importer = Symbol(name);
    importers.set(importer, toImporter(importModuleDynamically, referrer));
  }
  return { name, lineOffset, columnOffset, cache: cachedData, importer };
}

/** Only a script that can be stopped needs the care. */
export function runWithin<T>(limits: RunOptions, run: (limits: RunOptions) => T): T {
  return limits.timeout || limits.breakOnSigint ? keepingOutputs(() => run(limits)) : run(limits);
}

export function readRunOptions(options: unknown = {}): RunOptions {
  checkObject(options, 'options');
  const { timeout, displayErrors = true, breakOnSigint = false } = options as Options;
  if (timeout !== undefined) checkUint32(timeout, 'options.timeout', 1);
  checkBoolean(displayErrors, 'options.displayErrors');
  checkBoolean(breakOnSigint, 'options.breakOnSigint');
  return { timeout, displayErrors, breakOnSigint };
}
