// Blob.prototype.stream().

import type { Part } from './blob';
import { when } from './jobs';
import { ByteState } from './readable/byte-state';
import { errorStep, type Source } from './readable/state';
import { type ReadableStream, wrapReadable } from './readable/stream';
import './transfer';

const CHUNK_SIZE = 64 * 1024;

const storedChunkStep = (source: BlobSource, result: unknown): void =>
  source.onStoredChunk(result as IteratorResult<Uint8Array>);

class BlobSource implements Source<ByteState> {
  readonly state = new ByteState(this, 0);
  private index = 0;
  private offset = 0;
  /** Reads the current part, if that is in a file. */
  private stored: AsyncIterator<Uint8Array> | undefined = undefined;

  constructor(private readonly parts: readonly Part[]) {}

  pull(state: ByteState): void {
    let part = this.parts[this.index];
    while (part instanceof Uint8Array && this.offset >= part.length) {
      part = this.parts[++this.index];
      this.offset = 0;
    }
    if (part === undefined) {
      state.end();
    } else if (part instanceof Uint8Array) {
      this.offset += CHUNK_SIZE;
      state.push(part.slice(this.offset - CHUNK_SIZE, this.offset));
      state.pulled();
    } else {
      this.stored ??= part.chunks()[Symbol.asyncIterator]();
      when(this.stored.next(), this, storedChunkStep, (source, error) => errorStep(source.state, error));
    }
  }

  onStoredChunk({ done, value }: IteratorResult<Uint8Array>): void {
    if (done) {
      this.stored = undefined;
      this.index++;
      if (this.state.isOpen) this.pull(this.state);
    } else {
      this.state.push(value);
      this.state.pulled();
    }
  }

  cancel(): unknown {
    return this.stored?.return?.();
  }
}

export function streamOfParts(parts: readonly Part[]): ReadableStream<Uint8Array> {
  return wrapReadable(new BlobSource(parts).state);
}
