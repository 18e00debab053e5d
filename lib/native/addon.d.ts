/**
 * Loads the Node-API addon at an absolute path, with dlopen()'s flags, and returns its exports.
 * `onCallbackError` gets what a thread-safe function of an addon older than version 10 leaves unhandled.
 */
export function load(
  path: string,
  flags: number,
  exports: object,
  bufferPrototype: object,
  onCallbackError: (error: unknown) => void,
): unknown;
