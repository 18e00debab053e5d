// Reads a stream into a sink of the library's own.

import { currentContext } from '../../../core/loop/context';
import { soon } from '../jobs';
import { UNHEARD } from '../outcome';
import type { ReadOwner, ReadRequest, WebReadableState } from './state';

/** It is called with no script on the stack, and in the async context in which the drain was made. */
export interface ChunkSink {
  /** False means: wait for resume(). */
  chunk(chunk: unknown): boolean;
  close(): void;
  error(reason: unknown): void;
}

const flowStep = (draining: Drain): void => draining.flow();

export class Drain implements ReadOwner, ReadRequest {
  private readonly context = currentContext();
  /** flow() is due or running, and so will see any change. */
  private isAwake = false;
  private isPaused = false;
  private isReading = false;
  private hasChunk = false;
  private chunk: unknown = undefined;

  constructor(
    private readonly state: WebReadableState,
    /** Undefined once it has heard the last. */
    private sink: ChunkSink | undefined,
  ) {
    state.lock(this);
    state.isDisturbed = true;
    this.wake();
  }

  resume(): void {
    this.isPaused = false;
    this.wake();
  }

  /** The sink hears nothing more. */
  stop(): void {
    this.sink = undefined;
  }

  cancel(reason: unknown): void {
    this.stop();
    if (this.state.owner === this) this.state.cancel(reason, UNHEARD);
  }

  /** Until this is called the stream stays locked, even after its end. */
  release(): void {
    this.stop();
    if (this.state.owner === this) this.state.release();
  }

  private wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    soon(flowStep, this, this.context);
  }

  flow(): void {
    try {
      while (this.sink !== undefined && this.step(this.sink));
    } finally {
      this.isAwake = false;
    }
  }

  /** False if there is nothing to do. */
  private step(sink: ChunkSink): boolean {
    const { state, chunk } = this;
    if (this.hasChunk) {
      this.hasChunk = this.isReading = false;
      this.chunk = undefined;
      // Set first, since the sink may resume before it returns.
      this.isPaused = true;
      if (sink.chunk(chunk)) this.isPaused = false;
    } else if (state.status !== 'readable') {
      this.sink = undefined;
      if (state.status === 'closed') sink.close();
      else sink.error(state.storedError);
    } else if (this.isPaused || this.isReading) {
      return false;
    } else {
      this.isReading = true;
      state.read(this);
    }
    return true;
  }

  onChunk(chunk: unknown): void {
    this.hasChunk = true;
    this.chunk = chunk;
    this.wake();
  }

  onSettled(): void {
    this.wake();
  }

  // onSettled() tells the same.
  onEnd(): void {}
  onFailure(): void {}
}
