// How a file reaches a piped destination through one buffer that is used again and again.

export const kTakesBorrowed = Symbol('takesBorrowed');
export const kWriteBorrowed = Symbol('writeBorrowed');

export interface FileSink {
  /** Whether no script would see the chunks that write() got now. */
  [kTakesBorrowed](): boolean;
  /** Like write(), but keeps no hold on `bytes`. It calls `done`, never at once, when it has room for more. */
  [kWriteBorrowed](bytes: Uint8Array, done: () => void): void;
}
