// The engine's own promises. Start-up imports this, so it sees them before a script can replace or patch them.

export const resolvedWith = Promise.resolve.bind(Promise) as <T>(value: T) => Promise<Awaited<T>>;
export const rejectedWith = Promise.reject.bind(Promise) as (reason: unknown) => Promise<never>;

/** `promise.then(onFulfilled, onRejected)`. */
export const react = Function.prototype.call.bind(Promise.prototype.then) as <T>(
  promise: Promise<T>,
  onFulfilled: ((value: T) => unknown) | undefined,
  onRejected?: (reason: unknown) => unknown,
) => Promise<unknown>;
