/** Reads what is in memory already, at the file's own offset if `position` is negative. 0 says nothing: ask read(). */
export function readCached(fd: number, into: Uint8Array, position: number): number;
/** Up to `limit` bytes of a regular file, if they are in memory. The file's own offset does not move. */
export function findCached(
  fd: number,
  position: number,
  limit: number,
): [position: number, length: number, endsFile: boolean] | undefined;
/** Sets a regular file's own offset. */
export function seek(fd: number, position: number): void;
