// Generated from src/bindings/process/environment.cc by `make declarations`. Do not edit.

import type { Narrowed } from './common';

/** An object whose properties are the environment variables. */
export function create(): Narrowed<object, NodeJS.ProcessEnv>;
