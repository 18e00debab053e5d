// How a file reaches a piped destination without passing through JavaScript.

export interface FileSlice {
  fd: number;
  position: number;
  length: number;
}

export const kWriteFile = Symbol('writeFile');

export interface FileSink {
  /**
   * Like write(), and calls `done` once the slice has left or is lost. The descriptor is not needed
   * after the call. Returns false, and takes nothing, if the bytes have to go through write().
   */
  [kWriteFile]?(slice: FileSlice, done: () => void): boolean;
}
