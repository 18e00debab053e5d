// Generated from src/napi/binding.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';
import type { Path } from './fs';

/**
 * Loads the Node-API addon at an absolute path, with dlopen()'s flags, and returns its exports. `onCallbackError` gets
 * what a thread-safe function of an addon older than version 10 leaves unhandled.
 */
export function load(
  path: Path,
  flags: number,
  exports: object,
  bufferPrototype: object,
  onCallbackError: Narrowed<AnyFunction, (error: unknown) => void>,
): unknown;
