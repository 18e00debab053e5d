// Generated from src/napi/binding.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';
import type { Path } from './fs';

export interface Surface {
  bufferPrototype: object;
  /** Gets what a thread-safe function of an addon older than Node-API 10 leaves unhandled. */
  onCallbackError: Narrowed<AnyFunction, (error: unknown) => void>;
  /** From now on, keeps the running scope's id and trigger id in `memory`, as two doubles. */
  shareIds: Narrowed<AnyFunction, (memory: ArrayBuffer) => void>;
  /** From now on, makes every async context a Map from storages to their values. */
  shareContexts: Narrowed<AnyFunction, () => void>;
  /** A `triggerId` of -1 stands for the running scope's id. */
  createScope: Narrowed<AnyFunction, (resource: object, type: string, triggerId: number) => { id: number; triggerId: number; observed: boolean }>;
  destroyScope: Narrowed<AnyFunction, (id: number) => void>;
  /** An `id` of 0 stands for no scope. */
  enterScope: Narrowed<AnyFunction, (resource: object, id: number, triggerId: number) => void>;
  leaveScope: Narrowed<AnyFunction, () => void>;
  /** `this` is the resource, and the receiver of the call. */
  callInScope: Narrowed<AnyFunction, (this: object, callback: (...args: unknown[]) => unknown, id: number, triggerId: number, ...args: unknown[]) => unknown>;
}
/**
 * Loads the addon at an absolute path, with dlopen()'s flags, and returns its exports. One on the C++ interface may set
 * `module.exports` instead.
 */
export function load(
  path: Path,
  flags: number,
  mustBeContextAware: boolean,
  module: object,
  exports: object,
  surface: Surface,
): unknown;
