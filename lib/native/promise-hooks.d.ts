type Hook = ((promise: Promise<unknown>, parent?: Promise<unknown>) => void) | undefined;

/** Replaces the hooks of the main context. Promises are slower while any is set. */
export function setPromiseHooks(init: Hook, before: Hook, after: Hook, settled: Hook): void;
