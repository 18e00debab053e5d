export const enum DescriptorKind {
  Unusable,
  File,
  Pipe,
  Socket,
  Terminal,
}

export function descriptorKind(fd: number): DescriptorKind;
/** A new non-blocking descriptor for the same pipe or terminal, which the caller owns, or else `fd`. */
export function reopen(fd: number, forWriting: boolean): number;
/** Returns the bytes that did not go, if any. */
export function writeWithoutWaiting(fd: number, isFile: boolean, text: string): ArrayBuffer | undefined;
/** Returns 0 or a negative errno. */
export function writeFully(fd: number, data: string | ArrayBufferView): number;
export function terminalSize(fd: number): [columns: number, rows: number] | undefined;
/** Returns 0 or a negative errno. */
export function setRawMode(fd: number, raw: boolean): number;
export function restoreTerminal(): void;
