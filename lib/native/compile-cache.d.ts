// Generated from src/bindings/modules/compile_cache.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';
import type { ModuleHandle } from './es-module';
import type { Path } from './fs';
import type { Origin } from './script';

/** These two compile through the cache on disk. */
export function compileCommonJs(
  source: string,
  origin: Origin,
): { value: (...args: unknown[]) => unknown; cacheRejected?: boolean; sourceMapUrl?: string; cache?: ArrayBuffer };
export function compileModule(
  source: string,
  origin: Origin,
  fillMeta: Narrowed<AnyFunction, (meta: Record<string, unknown>) => void>,
): { value: ModuleHandle; cacheRejected?: boolean; sourceMapUrl?: string; cache?: ArrayBuffer };
/** What was made from a source and saved. `kind` names what that is. */
export function findText(kind: string, source: string): string | undefined;
export function saveText(kind: string, source: string, text: string): void;
/** Returns one of module.constants.compileCacheStatus, or throws why the folder cannot be used. */
export function enable(directory: Path | undefined): number;
export function folder(): string | undefined;
/** Blocks until all that has been compiled is on disk. */
export function flush(): void;
