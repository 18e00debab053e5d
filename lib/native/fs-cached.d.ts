// Generated from src/bindings/fs/cached.cc by `make declarations`. Do not edit.

import type { Bytes, Narrowed } from './common';

/** Reads what is in memory already, at the file's own offset if `position` is negative. 0 says nothing: ask read(). */
export function readCached(fd: number, into: Narrowed<Bytes, Uint8Array>, position: number | bigint): number;
/** Whether a regular file is known to end there. */
export function endsAt(fd: number, position: number | bigint): boolean;
