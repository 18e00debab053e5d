/**
 * V8's own Promise. Programs replace the global with a library such as Bluebird, which has the older methods
 * but not `withResolvers` or `try`, and of which an async function's result is no instance.
 */
export const NativePromise = Promise;
