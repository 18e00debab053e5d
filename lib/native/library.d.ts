// Generated from src/bindings/library.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';

/** What the compiler calls for `import * as x` and `import x`. `export *` is not provided for. */
export type ImportHelper = (module: object) => object;
export type ModuleFunction = (exports: object, require: (specifier: string) => unknown, module: { exports: object }, process: NodeJS.Process, importStar: ImportHelper, importDefault: ImportHelper, intrinsics: object) => void;
export type EngineExtras = { getContinuationPreservedEmbedderData(): unknown; setContinuationPreservedEmbedderData(data: unknown): void };
/** This binding, from which the loader gets the others. */
export function self(): object;
/** The names of the globals that a module takes as its last parameters. */
export function intrinsics(): string[];
/** Makes the exports of `native/NAME`. */
export function binding(name: string): object;
/** Compiles a module of lib/, by its path without the extension: "api/node/fs". `eagerly` includes its functions. */
export function compile(id: string, eagerly: boolean): ModuleFunction;
export function moduleIds(): string[];
/** Defines what scripts see as a plain property, but is made by `make(key)` when first read. */
export function defineLazyValue(
  target: object,
  key: string,
  make: Narrowed<AnyFunction, (key: never) => unknown>,
  isEnumerable?: boolean,
): boolean;
/** Whether reading the property would run a getter, or make a lazy value. */
export function isComputed(object: object, key: string): boolean;
/** Functions that V8 provides and can inline. */
export function engineExtras(): Narrowed<object, EngineExtras>;
