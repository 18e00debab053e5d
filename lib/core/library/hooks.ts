// What core/ needs from the rooms above it, which it may not import. boot/hooks.ts supplies each, at build time.

export interface CoreHooks {
  /** Treats an error as one that nothing caught. Returns only if the program deals with it. */
  reportUncaught(error: unknown): void;
  isBlob(value: unknown): value is object;
  randomUuid(): string;
}

export let coreHooks: CoreHooks;

export function connectCoreHooks(hooks: CoreHooks): void {
  coreHooks = hooks;
}
