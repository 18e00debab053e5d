// What a writable stream and its controller hold, as one object. The public classes are only handles on it, and
// the library's own sinks and writers use it directly.

import { ChunkQueue } from '../chunk-queue';
import { ERR_WRONG_STATE } from '../errors';
import { when } from '../jobs';
import { type Completion, ignore, Outcome, reportEnd, wrapped } from '../outcome';
import { invalidSize, isValidSize, type SizeOf } from '../strategies';

/** None of its methods throws. The results of close() and abort() are awaited. */
export interface Sink {
  /** Calls `state.written()` or `state.writeFailed()` when it is done, which may be before it returns. */
  write(chunk: unknown, state: WebWritableState): void;
  close(): unknown;
  abort(reason: unknown): unknown;
  /** An abort was asked for. abort() itself waits for the write that is under way. */
  interrupt?(reason: unknown): void;
}

/** Holds the lock. Its methods may be called from inside a script's call, and so must run no script. */
export interface WriteOwner {
  /** False where no script can see when a write completes. */
  readonly isScript: boolean;
  onBackpressure(isFull: boolean): void;
  /** The stream has begun to fail. */
  onErroring(reason: unknown): void;
  /** The stream has closed or failed. */
  onSettled(): void;
}

interface PendingAbort {
  outcome: Outcome;
  reason: unknown;
  wasErroring: boolean;
}

const NO_SINK: Sink = { write: ignore, close: ignore, abort: ignore };

export const writtenStep = (state: WebWritableState): void => state.written();
export const writeFailedStep = (state: WebWritableState, reason: unknown): void => state.writeFailed(reason);
const startedStep = (state: WebWritableState): void => state.started();
const startFailedStep = (state: WebWritableState, reason: unknown): void => state.startFailed(reason);
const closedStep = (state: WebWritableState): void => state.sinkClosed();
const closeFailedStep = (state: WebWritableState, reason: unknown): void => state.closeFailed(reason);

export class WebWritableState {
  status: 'writable' | 'erroring' | 'errored' | 'closed' = 'writable';
  storedError: unknown = undefined;
  owner: WriteOwner | undefined = undefined;
  isFull: boolean;
  private readonly queue = new ChunkQueue<unknown, Completion>();
  /** The sink is starting, writing or closing. */
  private isBusy = true;
  private isAdvancing = false;
  private closeRequest: Completion | undefined = undefined;
  private pendingAbort: PendingAbort | undefined = undefined;
  private watch: Outcome | undefined = undefined;

  /** Nothing reaches the sink until started() is called. */
  constructor(
    private sink: Sink,
    private readonly highWaterMark: number,
    private sizeOf: SizeOf = undefined,
  ) {
    this.isFull = highWaterMark <= 0;
  }

  /** `result` is what the sink's start() returned. */
  awaitStart(result: unknown): this {
    when(wrapped(result), this, startedStep, startFailedStep);
    return this;
  }

  started(): void {
    this.isBusy = false;
    this.advance();
  }

  startFailed(reason: unknown): void {
    this.isBusy = false;
    this.onSinkFailure(reason);
  }

  get isClosing(): boolean {
    return this.closeRequest !== undefined;
  }

  /** Whether it accepts writes. */
  get isOpen(): boolean {
    return this.status === 'writable' && this.closeRequest === undefined;
  }

  get isOver(): boolean {
    return this.status === 'closed' || this.status === 'errored';
  }

  get desiredSize(): number | null {
    if (this.status === 'writable') return this.highWaterMark - this.queue.totalSize;
    return this.status === 'closed' ? 0 : null;
  }

  /** Settles with the stream, and takes no lock. */
  get closed(): Outcome {
    this.watch ??= new Outcome(true);
    reportEnd(this, this.watch);
    return this.watch;
  }

  lock(owner: WriteOwner): void {
    if (this.owner !== undefined) throw ERR_WRONG_STATE('WritableStream is locked');
    this.owner = owner;
  }

  write(chunk: unknown, completion: Completion): void {
    const { owner, sizeOf } = this;
    const size = sizeOf === undefined ? 1 : this.measure(chunk, sizeOf);
    if (this.owner !== owner) {
      completion.reject(ERR_WRONG_STATE('Mismatched WritableStreams'));
    } else if (!this.isOpen) {
      const isClosed = this.status === 'closed' || (this.isClosing && this.status !== 'errored');
      completion.reject(isClosed ? ERR_WRONG_STATE('WritableStream is closed') : this.storedError);
    } else if (isValidSize(size)) {
      this.queue.push(chunk, size, completion);
      this.updateBackpressure();
      this.advance();
    } else {
      this.queue.push(undefined, 0, completion);
      this.error(invalidSize(size));
    }
  }

  private measure(chunk: unknown, sizeOf: NonNullable<SizeOf>): number {
    try {
      return +(sizeOf(chunk) as number);
    } catch (error) {
      this.error(error);
      return 1;
    }
  }

  private updateBackpressure(): void {
    const isFull = this.highWaterMark <= this.queue.totalSize;
    if (isFull === this.isFull) return;
    this.isFull = isFull;
    this.owner?.onBackpressure(isFull);
  }

  // A loop, since a sink that completes its writes at once would otherwise recurse through the whole queue.
  private advance(): void {
    if (this.isAdvancing) return;
    this.isAdvancing = true;
    while (!this.isBusy && this.status === 'writable' && this.queue.first !== undefined) {
      this.isBusy = true;
      this.sink.write(this.queue.first.chunk, this);
    }
    this.isAdvancing = false;
    if (this.isBusy) return;
    if (this.status === 'erroring') this.finishErroring();
    else if (this.status === 'writable' && this.isClosing) this.closeSink();
  }

  written(): void {
    this.isBusy = false;
    this.queue.shift().tag.resolve();
    if (this.isOpen) this.updateBackpressure();
    this.advance();
  }

  writeFailed(reason: unknown): void {
    this.isBusy = false;
    this.queue.shift().tag.reject(reason);
    this.onSinkFailure(reason);
  }

  close(completion: Completion): void {
    if (this.isOver) {
      completion.reject(ERR_WRONG_STATE('WritableStream is closed'));
      return;
    }
    this.closeRequest = completion;
    if (this.isFull && this.status === 'writable') this.owner?.onBackpressure(false);
    this.advance();
  }

  private closeSink(): void {
    this.isBusy = true;
    this.sizeOf = undefined;
    when(this.sink.close(), this, closedStep, closeFailedStep);
  }

  sinkClosed(): void {
    this.closeRequest?.resolve();
    this.pendingAbort?.outcome.resolve();
    this.closeRequest = this.pendingAbort = this.storedError = undefined;
    this.status = 'closed';
    this.sink = NO_SINK;
    this.announce();
  }

  closeFailed(reason: unknown): void {
    this.isBusy = false;
    this.closeRequest?.reject(reason);
    this.pendingAbort?.outcome.reject(reason);
    this.closeRequest = this.pendingAbort = undefined;
    this.onSinkFailure(reason);
  }

  /** Every abort of one stream shares its result. Undefined if the stream is already over. */
  abort(reason: unknown): Outcome | undefined {
    if (!this.isOver) this.sink.interrupt?.(reason);
    // Again, since that runs a script's listeners.
    if (this.isOver) return undefined;
    if (this.pendingAbort !== undefined) return this.pendingAbort.outcome;
    const outcome = new Outcome();
    this.pendingAbort = { outcome, reason, wasErroring: this.status === 'erroring' };
    this.error(reason);
    return outcome;
  }

  /** Fails the stream, once the sink has finished what it is doing. */
  error(reason: unknown): void {
    if (this.status !== 'writable') return;
    this.status = 'erroring';
    this.storedError = reason;
    this.owner?.onErroring(reason);
    if (!this.isBusy) this.finishErroring();
  }

  private onSinkFailure(reason: unknown): void {
    if (this.status === 'writable') this.error(reason);
    else this.finishErroring();
  }

  private finishErroring(): void {
    const { sink, pendingAbort, queue } = this;
    this.status = 'errored';
    this.sink = NO_SINK;
    this.sizeOf = this.pendingAbort = undefined;
    while (queue.first !== undefined) queue.shift().tag.reject(this.storedError);
    if (pendingAbort === undefined || pendingAbort.wasErroring) {
      pendingAbort?.outcome.reject(this.storedError);
      this.announceFailure();
    } else {
      this.abortSink(sink, pendingAbort);
    }
  }

  private abortSink(sink: Sink, { outcome, reason }: PendingAbort): void {
    const onAborted = () => {
      outcome.resolve();
      this.announceFailure();
    };
    when(sink.abort(reason), undefined, onAborted, (_, error) => {
      outcome.reject(error);
      this.announceFailure();
    });
  }

  private announceFailure(): void {
    this.closeRequest?.reject(this.storedError);
    this.closeRequest = undefined;
    this.announce();
  }

  private announce(): void {
    this.owner?.onSettled();
    if (this.watch !== undefined) reportEnd(this, this.watch);
  }
}
