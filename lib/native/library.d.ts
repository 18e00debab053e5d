// Generated from src/bindings/library.cc by `make declarations`. Do not edit.

import type { Narrowed } from './common';

/** What the compiler calls for `import * as x` and `import x`. `export *` is not provided for. */
export type ImportHelper = (module: object) => object;
export type ModuleFunction = (exports: object, require: (specifier: string) => unknown, module: { exports: object }, process: NodeJS.Process, importStar: ImportHelper, importDefault: ImportHelper) => void;
export type EngineExtras = { getContinuationPreservedEmbedderData(): unknown; setContinuationPreservedEmbedderData(data: unknown): void };
/** This binding, from which the loader gets the others. */
export function self(): object;
/** Makes the exports of `native/NAME`. */
export function binding(name: string): object;
/** Compiles a module of lib/, by its path without the extension: "api/node/fs". `eagerly` includes its functions. */
export function compile(id: string, eagerly: boolean): ModuleFunction;
export function moduleIds(): string[];
/** Functions that V8 provides and can inline. */
export function engineExtras(): Narrowed<object, EngineExtras>;
