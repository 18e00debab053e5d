// Generated from src/bindings/process/child.cc by `make declarations`. Do not edit.

import type { Bytes, Narrowed } from './common';
import type { Path } from './fs';
import type { ResourceId } from './resource';

/** In `stdio`, in place of a descriptor to share. */
export const enum Slot {
  Ignore = -1,
  Pipe = -2,
}
export interface Command {
  file: Narrowed<Path, string>;
  /** With argv[0]. */
  args: Narrowed<Path[], string[]>;
  /** "NAME=value". By default, the process's own environment. */
  envPairs?: Narrowed<Path[], string[]>;
  cwd?: Narrowed<Path, string>;
  stdio: number[];
  detached: boolean;
  uid?: number;
  gid?: number;
}
/**
 * On failure the id is a negative errno. The caller owns the descriptors, failure or not: one for each slot that is a
 * pipe, and -1 for the others. There are none if the pipes could not be made.
 */
export function spawn(
  command: Command,
  onEnd: (status: number, signal: number) => void,
): [id: ResourceId, pid: number, descriptors: number[]];
/** Returns 0 or a negative errno. */
export function kill(id: ResourceId, signal: number): number;
/** Blocks until the command has ended. A limit of 0 is none. The pid is 0 if it did not start. */
export function run(
  command: Command,
  input: Bytes | undefined,
  timeoutMs: number,
  mostOutputBytes: number,
  killSignal: number,
): [errno: number, pid: number, status: number, signal: number, output: (ArrayBuffer | undefined)[]];
