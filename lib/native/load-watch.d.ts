// Generated from src/bindings/modules/load_watch.cc by `make declarations`. Do not edit.

import type { ResourceId } from './resource';

/** The resource does not keep the program running. It ignores paths that start with `ignored`, if given. */
export function watchLoads(onChange: () => void, ignored?: string): ResourceId;
/** The name and value of the environment variable with which a child tells that resource what it loads. */
export function variable(id: ResourceId): [string, string];
