// What core/ needs from the rooms above it, which it may not import. boot/hooks.ts supplies each, at build time.

export interface CoreHooks {
  /** Treats an error as one that nothing caught. Returns only if the program deals with it. */
  reportUncaught(error: unknown): void;
  /** Whether a script has a way to deal with such an error. tap's is to replace `process._fatalException`. */
  isUncaughtWatched(): boolean;
  isBlob(value: unknown): value is object;
  randomUuid(): string;
  /** Where a script's source map says that a place came from. Lines and columns count from 1. */
  findOrigin(
    script: string,
    line: number,
    column: number,
  ): { fileName?: string; lineNumber?: number; columnNumber?: number } | undefined;
}

export let coreHooks: CoreHooks;

export function connectCoreHooks(hooks: CoreHooks): void {
  coreHooks = hooks;
}
