// Generated from src/bindings/modules/es_module.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';
import type { Context, Origin, RunOptions } from './script';

export type ModuleHandle = { readonly brand: unique symbol };
export type Attributes = Record<string, string | undefined>;
export type Phase = 'evaluation' | 'source';
export type Namespace = Record<string, unknown>;
export interface Request {
  specifier: string;
  attributes: Narrowed<object, Attributes>;
  phase: Narrowed<string, Phase>;
}
/** What import() calls. `referrer` and `importer` are from the Origin of the calling code, if there is any. */
export type ImportHook = (specifier: string, attributes: Attributes, phase: Phase, referrer: string | null | undefined, importer: symbol | undefined, context: Context) => Promise<unknown>;
/** `fillMeta` is called when import.meta is first used, if the handle still lives. */
export function compile(
  source: string,
  origin: Origin,
  fillMeta: Narrowed<AnyFunction, (meta: Record<string, unknown>) => void>,
): { value: ModuleHandle; cacheRejected?: boolean; sourceMapUrl?: string; cache?: ArrayBuffer };
/** A module whose exports `evaluate` sets. The names must differ. */
export function synthesize(
  name: string,
  exports: readonly string[],
  context: Context,
  evaluate: Narrowed<AnyFunction, () => void>,
): ModuleHandle;
export function requests(module: ModuleHandle): Request[];
/** For each request, a module, or for one in the source phase, its WebAssembly.Module. */
export function link(module: ModuleHandle, dependencies: unknown[]): void;
export function instantiate(module: ModuleHandle): void;
/** A synthetic module throws its error; any other rejects. */
export function evaluate(module: ModuleHandle, options: RunOptions): Promise<void>;
/** One of the constants, or less before instantiate(). A module that is awaiting counts as EVALUATED. */
export function status(module: ModuleHandle): number;
export function namespaceOf(module: ModuleHandle): Namespace;
export function errorOf(module: ModuleHandle): unknown;
export function isGraphAsync(module: ModuleHandle): boolean;
export function hasTopLevelAwait(module: ModuleHandle): boolean;
export function setExport(module: ModuleHandle, name: string, value: unknown): void;
export function codeCache(module: ModuleHandle): ArrayBuffer;
/** The source excerpt of each top-level await in the graph that is still waiting. */
export function stalledAwaits(module: ModuleHandle): string[];
export function setImportHook(hook: Narrowed<AnyFunction, ImportHook>): void;
export const INSTANTIATED: number;
export const EVALUATING: number;
export const EVALUATED: number;
export const ERRORED: number;
