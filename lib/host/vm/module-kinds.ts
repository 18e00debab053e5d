import { FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkArray, checkFunction, checkString } from '../../core/errors/validate';
import * as native from '../../native/es-module';
import { importers } from '../modules/dynamic-import';
import {
  ERR_MODULE_LINK_MISMATCH,
  ERR_VM_MODULE_CACHED_DATA_REJECTED,
  ERR_VM_MODULE_LINK_FAILURE,
  ERR_VM_MODULE_STATUS,
} from './errors';
import { checkDependency, Module, stateOf } from './module';
import { type Options, readOrigin } from './options';

// By the symbol in its code: V8 may ask for import.meta long after the program has let a module go.
const keptAlive = new WeakMap<symbol, Module>();

export class SourceTextModule extends Module {
  #specifiers?: readonly string[];

  constructor(sourceText: unknown, options: unknown = {}) {
    checkString(sourceText, 'sourceText');
    let id!: symbol;
    super(options, (identifier, context) => {
      const { initializeImportMeta = () => {} } = options as Options;
      checkFunction(initializeImportMeta, 'options.initializeImportMeta');
      const origin = readOrigin(identifier, options as Options, () => this);
      id = importers.has(origin.importer as symbol) ? (origin.importer as symbol) : Symbol(identifier);
      const compiled = native.compile(sourceText, { ...origin, importer: id, context }, (meta) =>
        initializeImportMeta(meta, this),
      );
      if (compiled.cacheRejected) throw ERR_VM_MODULE_CACHED_DATA_REJECTED();
      return compiled.value;
    });
    keptAlive.set(id, this);
  }

  get moduleRequests(): readonly native.Request[] {
    return stateOf(this).requests;
  }

  get dependencySpecifiers(): readonly string[] {
    this.#specifiers ??= Object.freeze(this.moduleRequests.map(({ specifier }) => specifier));
    return this.#specifiers;
  }

  linkRequests(modules: unknown): void {
    const state = stateOf(this);
    if (this.status !== 'unlinked') throw ERR_VM_MODULE_STATUS('must be unlinked');
    checkArray(modules, 'modules');
    for (const module of modules) checkDependency(state, module);
    if (modules.length !== state.requests.length) {
      throw ERR_MODULE_LINK_MISMATCH('Modules to be linked mismatch with the module requests');
    }
    const chosen = new Map<string, unknown>();
    for (const [index, { specifier, attributes }] of state.requests.entries()) {
      if (chosen.getOrInsert(JSON.stringify([specifier, attributes]), modules[index]) === modules[index]) continue;
      throw ERR_MODULE_LINK_MISMATCH(
        `Module request '${specifier}' at index ${index} must be linked to the same module as before`,
      );
    }
    native.link(
      state.handle,
      modules.map((module) => stateOf(module).handle),
    );
    state.linked = true;
  }

  instantiate(): void {
    const { handle, linked } = stateOf(this);
    if (this.status !== 'unlinked') throw ERR_VM_MODULE_STATUS('must be unlinked');
    if (!linked) throw ERR_VM_MODULE_LINK_FAILURE('module is not linked');
    native.instantiate(handle);
  }

  hasAsyncGraph(): boolean {
    if (native.status(stateOf(this).handle) < native.INSTANTIATED) throw ERR_VM_MODULE_STATUS('must be instantiated');
    return native.isGraphAsync(stateOf(this).handle);
  }

  hasTopLevelAwait(): boolean {
    return native.hasTopLevelAwait(stateOf(this).handle);
  }

  createCachedData(): Buffer {
    return new FastBuffer(native.codeCache(stateOf(this).handle));
  }
}

export class SyntheticModule extends Module {
  constructor(exportNames: unknown, evaluateCallback: unknown, options: unknown = {}) {
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string')) {
      throw ERR_INVALID_ARG_TYPE('exportNames', 'Array of unique strings', exportNames);
    }
    const names = new Set<string>();
    for (const name of exportNames) {
      if (names.has(name)) throw ERR_INVALID_ARG_VALUE(`exportNames.${name}`, name, 'is duplicated');
      names.add(name);
    }
    checkFunction(evaluateCallback, 'evaluateCallback');
    super(options, (identifier, context) =>
      native.synthesize(identifier, [...names], context, () => evaluateCallback.call(this)),
    );
    const state = stateOf(this);
    state.linked = true;
    native.instantiate(state.handle);
  }

  /** It imports nothing, so it is linked from the start. */
  override async link(): Promise<void> {}

  setExport(name: unknown, value: unknown): void {
    const { handle } = stateOf(this);
    checkString(name, 'name');
    native.setExport(handle, name, value);
  }
}
