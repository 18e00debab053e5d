import type { ResourceId } from './resource';

/** In `stdio`, in place of a descriptor to share. */
export const enum Slot {
  Ignore = -1,
  Pipe = -2,
}

export interface Command {
  file: string;
  /** With argv[0]. */
  args: string[];
  /** "NAME=value". By default, the process's own environment. */
  envPairs: string[] | undefined;
  cwd: string | undefined;
  stdio: number[];
  detached: boolean;
  uid: number | undefined;
  gid: number | undefined;
}

/**
 * On failure the id is a negative errno. The caller owns the descriptors, failure or not: one for
 * each slot that is a pipe, and -1 for the others. There are none if the pipes could not be made.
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
  input: ArrayBufferView | undefined,
  timeoutMs: number,
  mostOutputBytes: number,
  killSignal: number,
): [errno: number, pid: number, status: number, signal: number, output: (ArrayBuffer | undefined)[]];
