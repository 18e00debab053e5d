// pipeTo() and pipeThrough(). A pipe holds both locks, so no script sees its reads and writes, and they need no promises.

import { checkAbortSignal } from '../../core/errors/validate';
import { addAbortListener } from '../../core/events/abort-listener';
import { type AsyncContext, currentContext, enterContext } from '../../core/loop/context';
import { setImmediate } from '../../core/loop/immediates';
import { ERR_WRONG_STATE } from './errors';
import { toDictionary } from './idl';
import { later, soon, when } from './jobs';
import { type Completion, Outcome, rejectStep, reportEnd, resolveStep } from './outcome';
import type { ReadOwner, ReadRequest, WebReadableState } from './readable/state';
import type { WebWritableState, WriteOwner } from './writable/state';

export interface PipeOptions {
  readonly preventAbort: boolean;
  readonly preventCancel: boolean;
  readonly preventClose: boolean;
  readonly signal: AbortSignal | undefined;
}

export const PROPAGATE_ALL: PipeOptions = {
  preventAbort: false,
  preventCancel: false,
  preventClose: false,
  signal: undefined,
};

export function toPipeOptions(given: unknown): PipeOptions {
  if (given === undefined) return PROPAGATE_ALL;
  const { preventAbort, preventCancel, preventClose, signal } = toDictionary(given, 'options');
  checkAbortSignal(signal, 'options.signal');
  return {
    preventAbort: Boolean(preventAbort),
    preventCancel: Boolean(preventCancel),
    preventClose: Boolean(preventClose),
    signal: signal as AbortSignal | undefined,
  };
}

/** After this many chunks a pipe lets the loop turn, in case neither of its ends ever waits. */
const CHUNKS_A_TURN = 16384;

const enum Cause {
  None,
  SourceClosed,
  SourceFailed,
  DestinationFailed,
  Aborted,
}

const advanceStep = (pipe: StreamPipe): void => pipe.advance();
const restedStep = (pipe: StreamPipe): void => pipe.onRested();

/** As a Completion, it hears of its own writes. */
class StreamPipe implements ReadOwner, ReadRequest, WriteOwner, Completion {
  readonly isScript = false;
  /** advance() is due or running, and so will see any change. */
  private isAwake = true;
  private isReading = false;
  private hasChunk = false;
  private chunk: unknown = undefined;
  private unfinishedWrites = 0;
  private chunksLeft = CHUNKS_A_TURN;
  /** Why the pipe is stopping. */
  private cause = Cause.None;
  private reason: unknown = undefined;
  private abortListener: Disposable | undefined = undefined;
  // As in Node, a chunk is written in the async context that enqueued it, and the end in that of the pipe's maker.
  private readonly origin = currentContext();
  private context: AsyncContext = this.origin;

  constructor(
    private readonly source: WebReadableState,
    private readonly destination: WebWritableState,
    private readonly options: PipeOptions,
    private readonly completion: Completion,
  ) {}

  start(): void {
    const { signal } = this.options;
    this.source.lock(this);
    this.destination.lock(this);
    this.source.isDisturbed = true;
    if (signal?.aborted) this.stopFor(Cause.Aborted, signal.reason);
    else if (signal !== undefined) this.obey(signal);
    this.checkEnds();
    if (this.cause !== Cause.None && !this.destination.isOpen) this.stop();
    else later(advanceStep, this);
    // As in Node, the first read is made at once. What it yields is written later.
    if (this.canRead) this.read();
  }

  private obey(signal: AbortSignal): void {
    this.abortListener = addAbortListener(signal, () => {
      this.stopFor(Cause.Aborted, signal.reason);
      this.wake();
    });
  }

  private wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    soon(advanceStep, this, this.context);
  }

  advance(): void {
    for (;;) {
      if (this.hasChunk) this.writeChunk();
      this.checkEnds();
      if (!this.canRead) break;
      this.read();
    }
    if (this.cause !== Cause.None && (this.unfinishedWrites === 0 || !this.destination.isOpen)) this.stop();
    else this.isAwake = false;
  }

  private get canRead(): boolean {
    return this.cause === Cause.None && !this.isReading && !this.destination.isFull && this.destination.isOpen;
  }

  private read(): void {
    this.isReading = true;
    if (--this.chunksLeft === 0) setImmediate(restedStep, this);
    else this.source.read(this);
  }

  onRested(): void {
    this.chunksLeft = CHUNKS_A_TURN;
    this.isReading = false;
    this.wake();
  }

  private writeChunk(): void {
    const { chunk } = this;
    this.hasChunk = this.isReading = false;
    this.chunk = undefined;
    this.unfinishedWrites++;
    this.destination.write(chunk, this);
  }

  private stopFor(cause: Cause, reason: unknown): void {
    if (this.cause !== Cause.None) return;
    this.cause = cause;
    this.reason = reason;
  }

  private checkEnds(): void {
    const { source, destination } = this;
    if (this.cause !== Cause.None || (source.status === 'readable' && destination.isOpen)) return;
    if (source.status === 'errored') this.stopFor(Cause.SourceFailed, source.storedError);
    else if (destination.status === 'errored') this.stopFor(Cause.DestinationFailed, destination.storedError);
    else if (source.status === 'closed') this.stopFor(Cause.SourceClosed, undefined);
    else if (destination.isClosing || destination.status === 'closed')
      this.stopFor(Cause.DestinationFailed, ERR_WRONG_STATE('Destination WritableStream is closed'));
  }

  /** Passes the cause on to the other end, or to both. It stays awake, so advance() does not run again. */
  private stop(): void {
    const { source, destination, options, cause, reason } = this;
    const ending = new Ending(this, cause !== Cause.SourceClosed, reason);
    enterContext(this.origin);
    if (cause === Cause.SourceClosed) {
      if (!options.preventClose) this.closeDestination(ending);
    } else {
      const aborts = cause === Cause.SourceFailed || (cause === Cause.Aborted && destination.status === 'writable');
      if (aborts && !options.preventAbort)
        when(destination.abort(reason)?.promise, ending.expect(), resolveStep, rejectStep);
      const cancels = cause === Cause.DestinationFailed || (cause === Cause.Aborted && source.status === 'readable');
      if (cancels && !options.preventCancel) when(this.cancelSource(), ending.expect(), resolveStep, rejectStep);
    }
    // A read that still waits is withdrawn, or it would take a chunk that belongs to the next reader.
    if (source.pendingReads > 0) {
      source.release();
      source.lock(this);
    }
    ending.resolve();
  }

  /** By a promise, as the abort is, so that if both fail at once the abort's failure comes first. */
  private cancelSource(): Promise<void> {
    const outcome = new Outcome();
    this.source.cancel(this.reason, outcome);
    return outcome.promise;
  }

  private closeDestination(ending: Ending): void {
    const { destination } = this;
    if (destination.isClosing) return;
    if (destination.isOver) reportEnd(destination, ending.expect());
    else destination.close(ending.expect());
  }

  finish(hasFailed: boolean, reason: unknown): void {
    this.destination.owner = undefined;
    this.source.release();
    this.abortListener?.[Symbol.dispose]();
    if (hasFailed) this.completion.reject(reason);
    else this.completion.resolve();
  }

  onChunk(chunk: unknown): void {
    this.hasChunk = true;
    this.chunk = chunk;
    this.context = currentContext();
    this.wake();
  }

  // onSettled() tells the same.
  onEnd(): void {}
  onFailure(): void {}
  onErroring(): void {}

  onSettled(): void {
    this.wake();
  }

  onBackpressure(isFull: boolean): void {
    if (!isFull) this.wake();
  }

  resolve(): void {
    if (--this.unfinishedWrites === 0 && this.cause !== Cause.None) this.wake();
  }

  reject(): void {
    this.resolve();
  }
}

const finishStep = (ending: Ending): void => ending.finish();

/** Waits for what a pipe does to its ends when it stops. The first failure among those takes the place of its cause. */
class Ending implements Completion {
  private awaited = 1;

  constructor(
    private readonly pipe: StreamPipe,
    private hasFailed: boolean,
    private reason: unknown,
  ) {}

  expect(): this {
    this.awaited++;
    return this;
  }

  resolve(): void {
    if (--this.awaited === 0) later(finishStep, this);
  }

  reject(reason: unknown): void {
    if (this.awaited <= 0) return;
    this.hasFailed = true;
    this.reason = reason;
    this.awaited = 1;
    this.resolve();
  }

  finish(): void {
    this.pipe.finish(this.hasFailed, this.reason);
  }
}

/** Throws if either stream is locked. */
export function pipe(
  source: WebReadableState,
  destination: WebWritableState,
  options: PipeOptions,
  completion: Completion,
): void {
  if (source.owner !== undefined) throw ERR_WRONG_STATE('The ReadableStream is locked');
  if (destination.owner !== undefined) throw ERR_WRONG_STATE('The WritableStream is locked');
  new StreamPipe(source, destination, options, completion).start();
}
