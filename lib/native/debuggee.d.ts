// Generated from src/inspector/bindings/debuggee.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';
import type { Context } from './script';

/**
 * Makes the realm a target. `script` is a path or a URL. `loadLibrary` is called when the first debugger comes. Returns
 * whether a debugger wants this worker to wait for it.
 */
export function enlist(
  threadId: number,
  name: string,
  script: string,
  loadLibrary: Narrowed<AnyFunction, () => void>,
): boolean;
/** Shows a context of node:vm to debuggers. */
export function nameContext(context: Context, name: string, origin: string): void;
