// module.registerHooks(): functions that stand between a loader and its own ways to resolve and read.

import { checkFunction } from '../../core/errors/validate';
import { isAnyArrayBuffer } from '../../core/util/types';
import type { Attributes } from '../../native/es-module';
import { ERR_INVALID_RETURN_PROPERTY_VALUE } from './errors';

export type Source = string | ArrayBuffer | NodeJS.ArrayBufferView;

export interface ResolveContext {
  parentURL: string | undefined;
  conditions: readonly string[];
  importAttributes: Attributes | undefined;
}
export interface Resolved {
  url: string;
  format?: string | null;
  importAttributes?: Attributes;
}
export interface LoadContext {
  format: string | null | undefined;
  conditions: readonly string[];
  importAttributes: Attributes | undefined;
}
export interface Loaded {
  format: string | null | undefined;
  source?: Source | null;
  responseURL?: string;
}

type Step<Context, Result> = (input: string, context: Context) => Result;
type Hook<Context, Result> = (
  input: string,
  context: Context,
  next: (input: string, context?: Partial<Context>) => Result,
) => Result & { shortCircuit?: boolean };

class HookChain<Context extends object, Result> {
  // Replaced and never changed, so that a run keeps the hooks it began with.
  #entries: readonly { hook: Hook<Context, Result> }[] = [];

  constructor(
    readonly name: string,
    readonly check: (result: Result, input: string) => void,
  ) {}

  get active(): boolean {
    return this.#entries.length > 0;
  }

  /** Returns a function that removes the hook. */
  add(hook: Hook<Context, Result> | undefined): () => void {
    const entry = hook && { hook };
    if (entry) this.#entries = [entry, ...this.#entries];
    return () => {
      this.#entries = this.#entries.filter((each) => each !== entry);
    };
  }

  /** The newest hook goes first, and `last` is the loader's own step. */
  run(input: string, context: Context, last: Step<Context, Result>): Result {
    const entries = this.#entries;
    let finished = false;
    const step = (index: number, current: string, changes?: Partial<Context>): Result => {
      Object.assign(context, changes);
      if (index === entries.length) {
        finished = true;
        return last(current, context);
      }
      const { hook } = entries[index];
      const result = hook(current, context, (next, nextChanges) => step(index + 1, next, nextChanges));
      if (result?.shortCircuit === true) finished = true;
      if (!finished) throw ERR_INVALID_RETURN_PROPERTY_VALUE('true', this.name, 'shortCircuit', result?.shortCircuit);
      this.check(result, current);
      return result;
    };
    return step(0, input);
  }
}

export const resolveHooks = new HookChain<ResolveContext, Resolved>('resolve', (result) => {
  if (typeof result?.url === 'string') return;
  throw ERR_INVALID_RETURN_PROPERTY_VALUE('a URL string', 'resolve', 'url', result?.url);
});

export function checkLoaded(result: Loaded, url: string, hook = 'load'): void {
  const { source, format } = result ?? {};
  if (format != null && typeof format !== 'string') {
    throw ERR_INVALID_RETURN_PROPERTY_VALUE('a string', hook, 'format', format);
  }
  // The CommonJS loader then reads it.
  const isCommonJsFile = format === 'commonjs' && url.startsWith('file:');
  const needsNone =
    source == null && (url.startsWith('node:') || format === 'builtin' || format === 'addon' || isCommonJsFile);
  if (needsNone || typeof source === 'string' || isAnyArrayBuffer(source) || ArrayBuffer.isView(source)) return;
  throw ERR_INVALID_RETURN_PROPERTY_VALUE('a string, an ArrayBuffer, or a TypedArray', hook, 'source', source);
}

export const loadHooks = new HookChain<LoadContext, Loaded>('load', checkLoaded);

export const HOOK_THREAD_NAME = 'gyre:module-hooks';

/** Set by module.register(). For imports, these come after the hooks above, in place of the loader's own steps. */
export const hookThread: { resolve?: Step<ResolveContext, Resolved>; load?: Step<LoadContext, Loaded> } = {};

/** The files whose source came from a hook of module.register(). What they require goes through those hooks too. */
export const madeByHookThread = new Set<unknown>();

export function registerHooks(hooks: { resolve?: Hook<ResolveContext, Resolved>; load?: Hook<LoadContext, Loaded> }) {
  const { resolve, load } = hooks;
  if (resolve !== undefined) checkFunction(resolve, 'hooks.resolve');
  if (load !== undefined) checkFunction(load, 'hooks.load');
  const removers = [resolveHooks.add(resolve), loadHooks.add(load)];
  const deregister = () => {
    for (const remove of removers) remove();
  };
  return Object.freeze({ resolve, load, deregister, [Symbol.dispose]: deregister });
}

export function sourceText(source: Source): string {
  if (typeof source === 'string') return source;
  const { Buffer } = require(import('../../core/buffer/buffer'));
  const bytes = ArrayBuffer.isView(source)
    ? Buffer.from(source.buffer, source.byteOffset, source.byteLength)
    : Buffer.from(source);
  return bytes.toString().replace(/^\uFEFF/, '');
}
