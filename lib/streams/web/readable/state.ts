// What a readable stream and its controller hold, as one object. The public classes are only handles on it, and
// the library's own sources and readers use it directly.

import { Queue } from '../../../core/util/queue';
import { ChunkQueue } from '../chunk-queue';
import { ERR_WRONG_STATE } from '../errors';
import { later, when } from '../jobs';
import { type Completion, ignore, Outcome, rejectStep, reportEnd, resolveStep, wrapped } from '../outcome';

export interface Source<State = WebReadableState> {
  /** Calls `state.pulled()` or `state.error()` when it is done, which may be before it returns. */
  pull(state: State): void;
  /** Does not throw. The result is awaited. */
  cancel(reason: unknown): unknown;
}

/** One read. Its methods may be called from inside a script's enqueue(), and so must run no script. */
export interface ReadRequest {
  onChunk(chunk: unknown): void;
  /** A read into a view gets the view back, unless the stream was cancelled. */
  onEnd(view?: ArrayBufferView): void;
  onFailure(reason: unknown): void;
}

/** Holds the lock. */
export interface ReadOwner {
  /** The stream has closed or failed. */
  onSettled(): void;
}

export const NO_SOURCE: Source = { pull: ignore, cancel: ignore };

export const pulledStep = (state: WebReadableState): void => state.pulled();
export const errorStep = (state: WebReadableState, reason: unknown): void => state.error(reason);

export abstract class WebReadableState<Chunk = unknown> {
  declare status: 'readable' | 'closed' | 'errored';
  declare storedError: unknown;
  declare isDisturbed: boolean;
  declare isCloseRequested: boolean;
  declare owner: ReadOwner | undefined;
  declare protected readonly queue: ChunkQueue<Chunk>;
  declare protected readonly requests: Queue<ReadRequest>;
  declare private source: Source<never>;
  /** The high-water mark. Under that name, a setter on Object.prototype would see it. */
  declare private readonly mark: number;
  /** The source is starting, or has not finished a pull. */
  declare private isBusy: boolean;
  /** The source's pull() is on the stack. */
  declare private isInPull: boolean;
  declare private pullsAgain: boolean;
  declare private watch: Outcome | undefined;

  constructor(source: Source<never>, highWaterMark: number) {
    this.status = 'readable';
    this.storedError = undefined;
    this.isDisturbed = false;
    this.isCloseRequested = false;
    this.owner = undefined;
    this.queue = new ChunkQueue();
    this.requests = new Queue();
    this.source = source;
    this.mark = highWaterMark;
    this.isBusy = false;
    this.isInPull = false;
    this.pullsAgain = false;
    this.watch = undefined;
  }

  /** Adds a chunk that no script can reach any more. Ignored unless the stream is open. */
  abstract push(chunk: Chunk): void;

  /** Holds pulls back until pulled() is called, and then makes one if there is room. */
  beginStart(): void {
    this.isBusy = this.pullsAgain = true;
  }

  /** `result` is what the source's start() returned. */
  awaitStart(result: unknown): void {
    when(wrapped(result), this, pulledStep, errorStep);
  }

  /** For a source with nothing to start, which still must not be pulled before its stream is handed out. */
  startLater(): this {
    this.beginStart();
    later(pulledStep, this);
    return this;
  }

  get isOpen(): boolean {
    return this.status === 'readable' && !this.isCloseRequested;
  }

  get desiredSize(): number | null {
    if (this.status === 'readable') return this.mark - this.queue.totalSize;
    return this.status === 'closed' ? 0 : null;
  }

  get wantsChunks(): boolean {
    return this.isOpen && (this.requests.size > 0 || this.mark > this.queue.totalSize);
  }

  get hasQueued(): boolean {
    return this.queue.first !== undefined;
  }

  get pendingReads(): number {
    return this.requests.size;
  }

  /** Settles with the stream, and takes no lock. */
  get closed(): Outcome {
    this.watch ??= new Outcome(true);
    reportEnd(this, this.watch);
    return this.watch;
  }

  protected pullIfNeeded(): void {
    if (!this.wantsChunks) return;
    this.pullsAgain = true;
    if (this.isBusy || this.isInPull) return;
    // A loop, since a source that completes its pulls at once would otherwise recurse.
    this.isInPull = true;
    do {
      this.pullsAgain = false;
      this.isBusy = true;
      this.source.pull(this as never);
    } while (!this.isBusy && this.pullsAgain && this.wantsChunks);
    this.isInPull = false;
  }

  pulled(): void {
    this.isBusy = false;
    if (!this.pullsAgain || this.isInPull) return;
    this.pullsAgain = false;
    this.pullIfNeeded();
  }

  lock(owner: ReadOwner): void {
    if (this.owner !== undefined) throw ERR_WRONG_STATE('ReadableStream is locked');
    this.owner = owner;
  }

  release(): void {
    this.owner = undefined;
    if (this.requests.size > 0) this.failRequests(ERR_WRONG_STATE('Releasing reader'));
  }

  read(request: ReadRequest): void {
    this.isDisturbed = true;
    if (this.hasQueued) request.onChunk(this.take());
    else if (this.status === 'readable') this.wait(request);
    else if (this.status === 'closed') request.onEnd();
    else request.onFailure(this.storedError);
  }

  /** A read while `hasQueued`. */
  take(): Chunk {
    this.isDisturbed = true;
    const { chunk } = this.queue.shift();
    this.afterDequeue();
    return chunk;
  }

  protected afterDequeue(): void {
    if (this.isCloseRequested && !this.hasQueued) this.finish();
    else this.pullIfNeeded();
  }

  protected wait(request: ReadRequest): void {
    this.requests.push(request);
    this.pullIfNeeded();
  }

  /** Closes the stream once its queue has been read. Ignored unless it is open. */
  close(): void {
    if (!this.isOpen) return;
    this.isCloseRequested = this.hasQueued;
    if (!this.hasQueued) this.finish();
  }

  /** close(), for the library's own sources. */
  end(): void {
    this.close();
  }

  protected finish(): void {
    this.settle('closed');
    this.endRequests();
  }

  protected endRequests(): void {
    while (this.requests.size > 0) this.requests.shift()?.onEnd();
  }

  error(reason: unknown): void {
    if (this.status !== 'readable') return;
    this.storedError = reason;
    this.discard();
    this.settle('errored');
    this.failRequests(reason);
  }

  cancel(reason: unknown, completion: Completion): void {
    this.isDisturbed = true;
    if (this.status !== 'readable') {
      reportEnd(this, completion);
      return;
    }
    const { source } = this;
    this.discard();
    this.finish();
    when(source.cancel(reason), completion, resolveStep, rejectStep);
  }

  protected discard(): void {
    this.queue.clear();
  }

  private settle(status: 'closed' | 'errored'): void {
    this.status = status;
    this.source = NO_SOURCE;
    if (this.watch !== undefined) reportEnd(this, this.watch);
    this.owner?.onSettled();
  }

  private failRequests(reason: unknown): void {
    while (this.requests.size > 0) this.requests.shift()?.onFailure(reason);
  }
}
