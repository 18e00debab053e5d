declare const kScript: unique symbol;
export type ScriptHandle = { readonly [kScript]: true };

/** An object that makeContext() returned, or undefined for the realm's own context. */
export type Context = object | undefined;

export interface Origin {
  name: string;
  lineOffset?: number;
  columnOffset?: number;
  /** What import() in this code gives to the import hook. */
  importer?: symbol;
  cache?: NodeJS.ArrayBufferView;
  context?: Context;
}

export interface Compiled<T> {
  value: T;
  /** Present if a cache was given. */
  cacheRejected?: boolean;
  sourceMapUrl?: string;
  cache?: ArrayBuffer;
}

export interface RunOptions {
  timeout?: number;
  breakOnSigint: boolean;
  /** Whether an error's stack gets the line that threw it. A syntax error's always does. */
  displayErrors: boolean;
}

export function compileScript(source: string, origin: Origin): Compiled<ScriptHandle>;
export function runScript(script: ScriptHandle, context: Context, options: RunOptions): unknown;
export function scriptCache(script: ScriptHandle): ArrayBuffer;
/** The properties of each of `scopes` are variables to the function. */
export function compileFunction(
  body: string,
  origin: Origin,
  parameters: readonly string[],
  scopes: readonly object[],
  makeCache: boolean,
): Compiled<(...args: unknown[]) => unknown>;

/** Returns the sandbox, or with none, the new global object. */
export function makeContext(
  sandbox: object | undefined,
  options: { allowEval: boolean; allowWasm: boolean; ownMicrotasks: boolean },
): object;
/** Lets `new ShadowRealm()` work, and tells `listener` the context of each. */
export function onShadowRealm(listener: (context: object) => void): void;
export function isContext(object: object): boolean;
/** Reports heap bytes at the next garbage collection, which `eager` starts. */
export function measureContexts(eager: boolean, done: (own: number, others: number[], shared: number) => void): void;
