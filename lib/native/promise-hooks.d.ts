// Generated from src/bindings/promise_hooks.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';

export type Hook = Narrowed<AnyFunction | undefined, ((promise: Promise<unknown>, parent?: Promise<unknown>) => void) | undefined>;
/** Replaces the hooks of the main context. Promises are slower while any is set. */
export function setPromiseHooks(init: Hook, before: Hook, after: Hook, settled: Hook): void;
