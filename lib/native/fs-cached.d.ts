/** Reads what is in memory already, at the file's own offset if `position` is negative. 0 says nothing: ask read(). */
export function readCached(fd: number, into: Uint8Array, position: number): number;
/** Whether a regular file is known to end there. */
export function endsAt(fd: number, position: number): boolean;
