// `for await` over a stream, for the library's own loops, without its promise for each chunk.

import type { ChunkVisitor } from '../../node/web';
import { when } from '../jobs';
import { Outcome, reportEnd } from '../outcome';
import { type ChunkSink, Drain } from './drain';
import type { WebReadableState } from './state';

const resumeStep = (loop: Loop): void => loop.resume();
const leaveStep = (loop: Loop, error: unknown): void => loop.leave(error);

class Loop implements ChunkSink {
  readonly outcome = new Outcome();
  private readonly draining: Drain;
  private isWaiting = false;

  constructor(
    private readonly state: WebReadableState,
    private readonly visit: ChunkVisitor,
  ) {
    this.draining = new Drain(state, this);
  }

  chunk(chunk: unknown): boolean {
    try {
      const pause = this.visit(chunk);
      if (pause === undefined) return true;
      this.isWaiting = true;
      when(pause, this, resumeStep, leaveStep);
    } catch (error) {
      this.leave(error);
    }
    return false;
  }

  resume(): void {
    this.isWaiting = false;
    if (this.state.status === 'readable') this.draining.resume();
    else this.close();
  }

  /** As a `throw` in the loop's body: the stream is cancelled, and how that goes changes nothing. */
  leave(error: unknown): void {
    const fail = () => this.outcome.reject(error);
    this.draining.stop();
    this.state.cancel(undefined, { resolve: fail, reject: fail });
    this.draining.release();
  }

  close(): void {
    if (this.isWaiting) return;
    this.draining.release();
    reportEnd(this.state, this.outcome);
  }

  error(): void {
    this.close();
  }
}

export function eachChunk(state: WebReadableState, visit: ChunkVisitor): Promise<void> {
  return new Loop(state, visit).outcome.promise;
}
