import type { ModuleHandle } from './es-module';
import type { Compiled, Origin } from './script';

/** These two compile through the cache on disk. */
export function compileCommonJs(source: string, origin: Origin): Compiled<(...args: unknown[]) => unknown>;
export function compileModule(
  source: string,
  origin: Origin,
  fillMeta: (meta: Record<string, unknown>) => void,
): Compiled<ModuleHandle>;

/** What was saved for a source, such as the JavaScript of a TypeScript file. */
export function findText(source: string): string | undefined;
export function saveText(source: string, text: string): void;

/** Returns one of module.constants.compileCacheStatus, or throws why the folder cannot be used. */
export function enable(directory: string | undefined): number;
export function folder(): string | undefined;
/** Blocks until all that has been compiled is on disk. */
export function flush(): void;
