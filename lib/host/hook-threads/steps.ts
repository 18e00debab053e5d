// Runs one asynchronous hook, and checks what it passes on and returns.

import { Buffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_VALUE, ERR_INVALID_RETURN_VALUE } from '../../core/errors/common';
import { checkObject, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { URL } from '../../core/url/url';
import type { Attributes } from '../../native/es-module';
import { ERR_INVALID_RETURN_PROPERTY_VALUE, ERR_LOADER_CHAIN_INCOMPLETE } from '../modules/errors';
import { readDefault } from '../modules/esm/read';
import { resolveWithFormat } from '../modules/esm/resolve';
import {
  checkLoaded,
  hookThread,
  type LoadContext,
  type Loaded,
  type ResolveContext,
  type Resolved,
} from '../modules/hooks';
import { settings } from '../modules/settings';

type Hook = (input: string, context: object, next: (input: unknown, context?: unknown) => Promise<object>) => unknown;

export interface HookModule {
  name: string;
  initialize?(data: unknown): unknown;
  globalPreload?: unknown;
  resolve?: Hook;
  load?: Hook;
}

function resolveLast(specifier: string, context: ResolveContext): Resolved {
  if (hookThread.resolve) return hookThread.resolve(specifier, context);
  const { url, format } = resolveWithFormat(specifier, context);
  return { url, format: url.startsWith('node:') ? 'builtin' : format };
}

function loadLast(url: string, context: LoadContext): Loaded {
  if (hookThread.load) return hookThread.load(url, context);
  const { format, source } = readDefault(url, context);
  // With no source, the CommonJS loader reads the file, and tools that patch it still work.
  if (format === 'commonjs' && url.startsWith('file:')) return { format, responseURL: url, source: null };
  return { format, responseURL: url, source: typeof source === 'string' ? Buffer.from(source) : source };
}

// Only these fields go to the asking thread, which could not be sent whatever else a hook adds.
function toResolved(result: Resolved & { importAssertions?: Attributes }, hook: string): Resolved {
  const { url, format, importAssertions } = result;
  if (!result.importAttributes && importAssertions) warnOfAssertions();
  const importAttributes = result.importAttributes ?? importAssertions;
  if (typeof url !== 'string' || !URL.canParse(url))
    throw ERR_INVALID_RETURN_PROPERTY_VALUE('a URL string', hook, 'url', url);
  if (format != null && typeof format !== 'string')
    throw ERR_INVALID_RETURN_PROPERTY_VALUE('a string', hook, 'format', format);
  if (importAttributes != null && typeof importAttributes !== 'object')
    throw ERR_INVALID_RETURN_PROPERTY_VALUE('an object', hook, 'importAttributes', importAttributes);
  return { url, format, importAttributes };
}

function toLoaded({ format, source, responseURL }: Loaded, hook: string, url: string): Loaded {
  checkLoaded({ format, source }, url, hook);
  return { format, source, responseURL };
}

const warnOfAssertions = lazy(() => {
  process.emitWarning('Use `importAttributes` instead of `importAssertions`', 'ExperimentalWarning');
  return true;
});

/** The name that hooks written before Node 21 use. */
const IMPORT_ASSERTIONS: PropertyDescriptor & ThisType<LoadContext> = {
  get() {
    warnOfAssertions();
    return this.importAttributes;
  },
  set(attributes: Attributes) {
    warnOfAssertions();
    this.importAttributes = attributes;
  },
};

function resolveContext({ conditions, importAttributes, parentURL, ...added }: ResolveContext): object {
  return { conditions, importAttributes, parentURL, ...added };
}

// Node documents `conditions` for this context, but does not list it among the keys.
function loadContext({ conditions = settings().importConditions, ...listed }: LoadContext): object {
  return Object.setPrototypeOf(listed, { conditions });
}

const STEPS = {
  resolve: { next: 'nextResolve', input: 'specifier', context: resolveContext, last: resolveLast, finish: toResolved },
  load: { next: 'nextLoad', input: 'url', context: loadContext, last: loadLast, finish: toLoaded },
};

export async function runStep(hooks: HookModule, name: 'resolve' | 'load', input: string, given: object) {
  const step = STEPS[name];
  const context = step.context(given as ResolveContext & LoadContext);
  Object.defineProperty(context, 'importAssertions', IMPORT_ASSERTIONS);
  const place = `${hooks.name} '${name}'`;
  const call = `${place} hook's ${step.next}()`;
  let reachedEnd = false;
  async function next(current: unknown, changes: unknown = {}): Promise<object> {
    checkString(current, `${call} ${step.input}`);
    if (name === 'load' && !URL.canParse(current))
      throw ERR_INVALID_ARG_VALUE(`${call} url`, current, 'should be a URL string');
    checkObject(changes, `${call} context`);
    reachedEnd = true;
    return step.last(current, Object.assign(context, changes) as ResolveContext & LoadContext);
  }
  // Hooks see these names. Redefining that of next() at each step would be slow.
  const nextResolve = (current: unknown, changes?: unknown) => next(current, changes);
  const nextLoad = (current: unknown, changes?: unknown) => next(current, changes);

  const hook = hooks[name];
  const result = await (hook ? hook(input, context, name === 'load' ? nextLoad : nextResolve) : next(input));
  if (typeof result !== 'object' || result === null) throw ERR_INVALID_RETURN_VALUE('an object', call, result);
  if (!reachedEnd && !Reflect.get(result, 'shortCircuit')) throw ERR_LOADER_CHAIN_INCOMPLETE(place);
  return step.finish(result as Resolved & Loaded, place, input);
}
