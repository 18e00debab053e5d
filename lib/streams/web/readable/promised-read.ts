import type { ReadRequest } from './state';

export interface ReadResult<T = unknown> {
  done: boolean;
  value: T | undefined;
}

/** A script's read. */
export class PromisedRead implements ReadRequest {
  declare readonly promise: Promise<ReadResult>;
  declare private resolve: (result: ReadResult) => void;
  declare private reject: (reason: unknown) => void;

  constructor() {
    this.promise = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }

  onChunk(value: unknown): void {
    this.resolve({ done: false, value });
  }

  onEnd(value?: unknown): void {
    this.resolve({ done: true, value });
  }

  onFailure(reason: unknown): void {
    this.reject(reason);
  }
}
