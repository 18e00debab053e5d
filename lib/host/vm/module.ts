// vm.Module: what source text and synthetic modules share.

import { ERR_INVALID_THIS } from '../../core/errors/common';
import { type AnyFunction, checkFunction, checkObject, checkString } from '../../core/errors/validate';
import { isModuleNamespaceObject } from '../../core/util/types';
import * as native from '../../native/es-module';
import type { Context } from '../../native/script';
import { ERR_SOURCE_PHASE_NOT_DEFINED } from '../modules/errors';
import { checkContext } from './context';
import {
  ERR_VM_MODULE_ALREADY_LINKED,
  ERR_VM_MODULE_DIFFERENT_CONTEXT,
  ERR_VM_MODULE_LINK_FAILURE,
  ERR_VM_MODULE_NOT_MODULE,
  ERR_VM_MODULE_STATUS,
} from './errors';
import { type Options, readRunOptions, runWithin } from './options';

export interface State {
  handle: native.ModuleHandle;
  identifier: string;
  context: Context;
  requests: readonly native.Request[];
  /** Whether its requests have been given modules. */
  linked: boolean;
  /** While link() runs for it. */
  linking?: Promise<Module[]>;
  /** Why link() failed. */
  failure?: { error: unknown };
}

const STATUSES = ['unlinked', 'linking', 'linked', 'evaluating', 'evaluated', 'errored'];

const states = new WeakMap<object, State>();
const unnamedCounts = new WeakMap<object, number>();

export function stateOf(module: unknown): State {
  const state = states.get(module as object);
  if (!state) throw ERR_INVALID_THIS('Module');
  return state;
}

/** Checks that `found` is a module that `importer` may depend on. */
export function checkDependency(importer: State, found: unknown): asserts found is Module {
  if (!states.has(found as object)) throw ERR_VM_MODULE_NOT_MODULE();
  if (stateOf(found).context !== importer.context) throw ERR_VM_MODULE_DIFFERENT_CONTEXT();
}

/** What import() gives when `importModuleDynamically` returns `found`. */
export function importResult(found: unknown, specifier: string, phase: native.Phase): unknown {
  const isNamespace = isModuleNamespaceObject(found);
  if (!isNamespace && !states.has(found as object)) throw ERR_VM_MODULE_NOT_MODULE();
  if (phase === 'source') throw ERR_SOURCE_PHASE_NOT_DEFINED(isNamespace ? specifier : stateOf(found).identifier);
  if (isNamespace) return found;
  const module = found as Module;
  if (module.status === 'errored') throw module.error;
  return module.namespace;
}

async function askLinker(module: Module, linker: AnyFunction): Promise<Module[]> {
  const state = stateOf(module);
  const ask = async ({ specifier, attributes, phase }: native.Request) => {
    const found = await linker(specifier, module, { attributes, assert: attributes }, phase);
    checkDependency(state, found);
    if (found.status !== 'errored') return found;
    const failure = ERR_VM_MODULE_LINK_FAILURE(`request for '${specifier}' resolved to an errored module`);
    throw Object.assign(failure, { cause: found.error });
  };
  // Not at once: the linker must see this module as linking.
  await undefined;
  const found = await Promise.all(state.requests.map(ask));
  native.link(
    state.handle,
    found.map((each) => stateOf(each).handle),
  );
  state.linked = true;
  return found;
}

/** Links each module of a graph once, even where graphs that are being linked overlap. */
async function linkGraph(module: Module, linker: AnyFunction, reached: Set<State>): Promise<void> {
  const state = stateOf(module);
  if (reached.has(state) || (state.linked && !state.linking)) return;
  reached.add(state);
  state.linking ??= askLinker(module, linker);
  try {
    await Promise.all((await state.linking).map((each) => linkGraph(each, linker, reached)));
  } catch (error) {
    state.failure ??= { error };
    throw error;
  }
}

export class Module {
  /** `make` compiles the module, once its context and identifier are known. */
  constructor(options: unknown, make: (identifier: string, context: Context) => native.ModuleHandle) {
    if (new.target === Module) throw new TypeError('Module is not a constructor');
    checkObject(options, 'options');
    let { context, identifier } = options as Options;
    if (context !== undefined) {
      checkObject(context, 'context');
      checkContext(context, 'options.context');
    }
    if (identifier === undefined) {
      const count = unnamedCounts.get(context ?? globalThis) ?? 0;
      unnamedCounts.set(context ?? globalThis, count + 1);
      identifier = `vm:module(${count})`;
    }
    checkString(identifier, 'options.identifier');
    const handle = make(identifier, context);
    const requests = native
      .requests(handle)
      .map((request) => Object.freeze({ __proto__: null, ...request, attributes: Object.freeze(request.attributes) }));
    states.set(this, { handle, identifier, context, requests: Object.freeze(requests), linked: false });
  }

  get identifier(): string {
    return stateOf(this).identifier;
  }

  get context(): Context {
    return stateOf(this).context;
  }

  get status(): string {
    const { handle, linking, failure } = stateOf(this);
    const status = STATUSES[native.status(handle)];
    if (status !== 'unlinked') return status;
    return failure ? 'errored' : linking ? 'linking' : status;
  }

  get namespace(): native.Namespace {
    return native.namespaceOf(stateOf(this).handle);
  }

  get error(): unknown {
    const { handle, failure } = stateOf(this);
    return failure ? failure.error : native.errorOf(handle);
  }

  async link(linker: unknown): Promise<void> {
    const state = stateOf(this);
    checkFunction(linker, 'linker');
    if (this.status === 'linked') throw ERR_VM_MODULE_ALREADY_LINKED();
    if (this.status !== 'unlinked') throw ERR_VM_MODULE_STATUS('must be unlinked');
    await linkGraph(this, linker, new Set());
    try {
      native.instantiate(state.handle);
    } catch (error) {
      state.failure = { error };
      throw error;
    }
  }

  evaluate(options?: unknown): Promise<void> {
    try {
      const { handle, failure } = stateOf(this);
      const limits = { ...readRunOptions(options), displayErrors: false };
      if (failure) throw failure.error;
      const done: PromiseLike<void> = runWithin(limits, () => native.evaluate(handle, limits));
      // Awaiting another context's promise would wait for that context's own microtasks to run.
      return done instanceof Promise ? done : new Promise((resolve, reject) => done.then(resolve, reject));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth: number, options: object): unknown {
    const { identifier, context } = stateOf(this);
    const { name } = this.constructor;
    if (depth < 0) return `[${name}]`;
    const { inspect } = require(import('../../core/util/inspect'));
    const Shown = { [name]: class {} }[name];
    return inspect(Object.assign(new Shown(), { status: this.status, identifier, context }), options);
  }
}
