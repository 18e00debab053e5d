// Generated from src/bindings/process/stdio.cc by `make declarations`. Do not edit.

import type { Bytes } from './common';

export const enum DescriptorKind {
  Unusable = 0,
  File = 1,
  Pipe = 2,
  Socket = 3,
  Terminal = 4,
}
export function descriptorKind(fd: number): DescriptorKind;
/** A new non-blocking descriptor for the same pipe or terminal, which the caller owns, or else `fd`. */
export function reopen(fd: number, forWriting: boolean): number;
/** Returns the bytes that did not go, if any. */
export function writeWithoutWaiting(fd: number, isFile: boolean, text: string): ArrayBuffer | undefined;
/** Returns 0 or a negative errno. */
export function writeFully(fd: number, data: string | Bytes): number;
export function terminalSize(fd: number): [columns: number, rows: number] | undefined;
/** Returns 0 or a negative errno. */
export function setRawMode(fd: number, raw: boolean): number;
export function restoreTerminal(): void;
