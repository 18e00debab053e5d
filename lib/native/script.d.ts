// Generated from src/bindings/modules/script.cc by `make declarations`. Do not edit.

import type { AnyFunction, Bytes, Narrowed } from './common';

export type ScriptHandle = { readonly brand: unique symbol };
/** An object that makeContext() returned, or undefined for the realm's own context. */
export type Context = object | undefined;
export interface Origin {
  name: string;
  lineOffset?: number;
  columnOffset?: number;
  /** What import() in this code gives to the import hook. */
  importer?: symbol;
  cache?: Bytes;
  context?: Context;
}
export interface RunOptions {
  timeout?: number;
  breakOnSigint: boolean;
  /** Whether an error's stack gets the line that threw it. A syntax error's always does. */
  displayErrors: boolean;
}
/** What every compiler returns. `cacheRejected` is present if a cache was given. */
export type Compiled<T> = Omit<ReturnType<typeof compileScript>, 'value'> & { value: T };
export function compileScript(
  source: string,
  origin: Origin,
): { value: ScriptHandle; cacheRejected?: boolean; sourceMapUrl?: string; cache?: ArrayBuffer };
export function runScript(script: ScriptHandle, context: Context, options: RunOptions): unknown;
export function scriptCache(script: ScriptHandle): ArrayBuffer;
/** The properties of each of `scopes` are variables to the function. */
export function compileFunction(
  body: string,
  origin: Origin,
  parameters: readonly string[],
  scopes: readonly object[],
  makeCache: boolean,
): { value: (...args: unknown[]) => unknown; cacheRejected?: boolean; sourceMapUrl?: string; cache?: ArrayBuffer };
/** Returns the sandbox, or with none, the new global object. */
export function makeContext(
  sandbox: object | undefined,
  options: { allowEval: boolean; allowWasm: boolean; ownMicrotasks: boolean },
): object;
/** Lets `new ShadowRealm()` work, and tells `listener` the context of each. */
export function onShadowRealm(listener: Narrowed<AnyFunction, (context: object) => void>): void;
export function isContext(object: object): boolean;
/** Reports heap bytes at the next garbage collection, which `eager` starts. */
export function measureContexts(eager: boolean, done: (own: number, others: number[], shared: number) => void): void;
