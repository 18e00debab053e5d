// The async context: one opaque value that V8 carries across promises. Whatever else calls back later
// takes it with captureContext() and restores it with enterContext(). It is undefined until
// AsyncLocalStorage is used.

import { engineExtras } from '../../native/library';

export type AsyncContext = unknown;

const extras = engineExtras();
export const currentContext: () => AsyncContext = extras.getContinuationPreservedEmbedderData;
export const enterContext: (context: AsyncContext) => void = extras.setContinuationPreservedEmbedderData;

/** The context for a callback that is being scheduled. Only --async-stacks adds to the current one. */
export let captureContext = currentContext;

export function setContextCapture(capture: () => AsyncContext): void {
  captureContext = capture;
}

export function withContext<T>(context: AsyncContext, task: () => T): T {
  const outer = currentContext();
  enterContext(context);
  try {
    return task();
  } finally {
    enterContext(outer);
  }
}

/** For making what outlives its caller, and so must not keep the caller's context. */
export function withoutContext<T>(task: () => T): T {
  return withContext(undefined, task);
}

/** For a callback that an event of a shared resource will call. */
export function inCurrentContext<Args extends unknown[]>(callback: (...args: Args) => void): (...args: Args) => void {
  const context = captureContext();
  return (...args) => {
    const outer = currentContext();
    enterContext(context);
    callback(...args);
    enterContext(outer);
  };
}
