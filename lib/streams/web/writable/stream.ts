import { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } from '../../../core/errors/common';
import { rejectedWith, resolvedWith } from '../../../core/loop/promises';
import { kErrored, kWritable } from '../../node/status';
import { kClosedPromise, kFailStream } from '../../node/web';
import { ERR_WRONG_STATE } from '../errors';
import { exposeClass, INTERNAL } from '../idl';
import { Outcome, reportEnd } from '../outcome';
import { openScriptSink } from './script-sink';
import type { WebWritableState, WriteOwner } from './state';

const kState = Symbol('state');
const kLock = Symbol('lock');

export function writableStateOf(stream: unknown): WebWritableState | undefined {
  return (stream as WritableStream | null | undefined)?.[kState];
}

export function writableStateOfArgument(stream: unknown, name: string): WebWritableState {
  const state = writableStateOf(stream);
  if (state === undefined) throw ERR_INVALID_ARG_TYPE(name, 'WritableStream', stream);
  return state;
}

function stateOf(stream: unknown): WebWritableState {
  const state = writableStateOf(stream);
  if (state === undefined) throw ERR_INVALID_THIS('WritableStream');
  return state;
}

function attach(stream: WritableStream, state: WebWritableState): void {
  stream[kState] = state;
}

function abortState(state: WebWritableState, reason: unknown): Promise<void> {
  return state.abort(reason)?.promise ?? resolvedWith(undefined);
}

function closeState(state: WebWritableState): Promise<void> {
  if (state.isClosing) return rejectedWith(ERR_WRONG_STATE('Failure to close WritableStream'));
  const outcome = new Outcome();
  state.close(outcome);
  return outcome.promise;
}

/** The rejection for a call on what is not an unlocked stream. */
function refusal(stream: unknown): Promise<never> | undefined {
  const state = writableStateOf(stream);
  if (state === undefined) return rejectedWith(ERR_INVALID_THIS('WritableStream'));
  return state.owner === undefined ? undefined : rejectedWith(ERR_WRONG_STATE('WritableStream is locked'));
}

export class WritableStream<T = unknown> {
  declare [kState]: WebWritableState;

  constructor(sink: unknown = undefined, strategy: unknown = undefined) {
    if (sink === INTERNAL) this[kState] = strategy as WebWritableState;
    else openScriptSink(this, sink, strategy, attach);
  }

  get locked(): boolean {
    return stateOf(this).owner !== undefined;
  }

  abort(reason: unknown = undefined): Promise<void> {
    return refusal(this) ?? abortState(this[kState], reason);
  }

  close(): Promise<void> {
    return refusal(this) ?? closeState(this[kState]);
  }

  getWriter(): WritableStreamDefaultWriter<T> {
    stateOf(this);
    return new WritableStreamDefaultWriter(this);
  }

  get [kErrored](): boolean {
    return this[kState]?.status === 'errored';
  }

  get [kWritable](): boolean {
    return this[kState]?.status === 'writable';
  }

  get [kClosedPromise](): { promise: Promise<void> } | undefined {
    return this[kState]?.closed;
  }

  [kFailStream](reason: unknown): void {
    stateOf(this).error(reason);
  }
}
exposeClass(WritableStream, (stream) => ({ locked: stream.locked, state: stateOf(stream).status }));

export function wrapWritable<T>(state: WebWritableState): WritableStream<T> {
  return new WritableStream(INTERNAL, state);
}

class WriterLock implements WriteOwner {
  readonly isScript = true;
  stream: object | undefined;
  state: WebWritableState | undefined;
  private readonly readiness = new Outcome(true);
  private readonly closure = new Outcome(true);
  /** It was released, and the error for that has not been made, since no script has looked. */
  private owesError = false;

  constructor(stream: object, state: WebWritableState) {
    state.lock(this);
    this.stream = stream;
    this.state = state;
    if (state.status === 'erroring' || state.status === 'errored') this.readiness.reject(state.storedError);
    else if (!state.isFull || !state.isOpen) this.readiness.resolve();
    this.onSettled();
  }

  get ready(): Promise<void> {
    if (this.owesError) this.rejectAsReleased();
    return this.readiness.promise;
  }

  get closed(): Promise<void> {
    if (this.owesError) this.rejectAsReleased();
    return this.closure.promise;
  }

  onBackpressure(isFull: boolean): void {
    if (isFull) this.readiness.renew();
    else this.readiness.resolve();
  }

  onErroring(reason: unknown): void {
    this.readiness.renew().reject(reason);
  }

  onSettled(): void {
    if (this.state !== undefined) reportEnd(this.state, this.closure);
  }

  release(): void {
    if (this.state === undefined) return;
    this.state.owner = undefined;
    this.stream = this.state = undefined;
    this.owesError = true;
    if (this.readiness.isAwaited || this.closure.isAwaited) this.rejectAsReleased();
  }

  private rejectAsReleased(): void {
    const error = ERR_WRONG_STATE('Writer has been released');
    this.owesError = false;
    this.readiness.renew().reject(error);
    this.closure.renew().reject(error);
  }
}

const notWriter = () => ERR_INVALID_THIS('WritableStreamDefaultWriter');

/** Why a writer has no stream. */
function unbound(writer: WritableStreamDefaultWriter<never>): Error {
  return writer?.[kLock] === undefined ? notWriter() : ERR_WRONG_STATE('Writer is not bound to a WritableStream');
}

export class WritableStreamDefaultWriter<T = unknown> {
  declare readonly [kLock]: WriterLock;

  constructor(stream: object) {
    this[kLock] = new WriterLock(stream, writableStateOfArgument(stream, 'stream'));
  }

  get closed(): Promise<void> {
    return this?.[kLock]?.closed ?? rejectedWith(notWriter());
  }

  get desiredSize(): number | null {
    const state = this?.[kLock]?.state;
    if (state === undefined) throw unbound(this);
    return state.desiredSize;
  }

  get ready(): Promise<void> {
    return this?.[kLock]?.ready ?? rejectedWith(notWriter());
  }

  abort(reason: unknown = undefined): Promise<void> {
    const state = this?.[kLock]?.state;
    return state === undefined ? rejectedWith(unbound(this)) : abortState(state, reason);
  }

  close(): Promise<void> {
    const state = this?.[kLock]?.state;
    return state === undefined ? rejectedWith(unbound(this)) : closeState(state);
  }

  releaseLock(): void {
    if (this?.[kLock] === undefined) throw notWriter();
    this[kLock].release();
  }

  write(chunk: T | undefined = undefined): Promise<void> {
    const state = this?.[kLock]?.state;
    if (state === undefined) return rejectedWith(unbound(this));
    const outcome = new Outcome();
    state.write(chunk, outcome);
    return outcome.promise;
  }
}
exposeClass(WritableStreamDefaultWriter, (writer) => {
  const { stream, closed, ready, state } = writer[kLock];
  return { stream, close: closed, ready, desiredSize: state?.desiredSize };
});
