import {
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_THIS,
  ERR_OUT_OF_RANGE,
} from '../../../core/errors/common';
import { rejectedWith, resolvedWith } from '../../../core/loop/promises';
import { ERR_WRONG_STATE } from '../errors';
import { exposeClass, toDictionary } from '../idl';
import { Outcome, reportEnd } from '../outcome';
import { ByteState } from './byte-state';
import { toCount } from './controllers';
import { stateOfArgument } from './handle';
import { PromisedRead, type ReadResult } from './promised-read';
import type { ReadOwner, WebReadableState } from './state';
import { checkView, classOf } from './views';

const kPlainLock = Symbol('lock');
const kByobLock = Symbol('lock');

const unattached = () => ERR_WRONG_STATE('The reader is not attached to a stream');

/** What the two kinds of reader share. */
class ReaderLock<State extends WebReadableState = WebReadableState> implements ReadOwner {
  private outcome: Outcome | undefined = undefined;

  constructor(
    public stream: object | undefined,
    public state: State | undefined,
  ) {
    state?.lock(this);
  }

  get closed(): Promise<void> {
    if (this.outcome === undefined) {
      this.outcome = new Outcome(true);
      this.onSettled();
    }
    return this.outcome.promise;
  }

  onSettled(): void {
    if (this.outcome === undefined) return;
    if (this.state === undefined) this.outcome.reject(ERR_WRONG_STATE('Reader released'));
    else reportEnd(this.state, this.outcome);
  }

  cancel(reason: unknown): Promise<void> {
    if (this.state === undefined) return rejectedWith(unattached());
    const outcome = new Outcome();
    this.state.cancel(reason, outcome);
    return outcome.promise;
  }

  release(): void {
    const { state } = this;
    if (state === undefined) return;
    this.stream = this.state = undefined;
    if (this.outcome?.isAwaited) this.onSettled();
    else this.outcome = undefined;
    state.release();
  }

  describe(requestsName: string): object {
    return { stream: this.stream, [requestsName]: this.state?.pendingReads ?? 0, close: this.closed };
  }
}

const notPlain = () => ERR_INVALID_THIS('ReadableStreamDefaultReader');
const notByob = () => ERR_INVALID_THIS('ReadableStreamBYOBReader');

export class ReadableStreamDefaultReader<T = unknown> {
  declare readonly [kPlainLock]: ReaderLock;

  constructor(stream: object) {
    this[kPlainLock] = new ReaderLock(stream, stateOfArgument(stream, 'stream'));
  }

  read(): Promise<ReadResult<T>> {
    const lock = this?.[kPlainLock];
    if (lock === undefined) return rejectedWith(notPlain());
    const { state } = lock;
    if (state === undefined) return rejectedWith(unattached());
    if (state.hasQueued) return resolvedWith({ done: false, value: state.take() as T });
    const request = new PromisedRead();
    state.read(request);
    return request.promise as Promise<ReadResult<T>>;
  }

  releaseLock(): void {
    if (this?.[kPlainLock] === undefined) throw notPlain();
    this[kPlainLock].release();
  }

  get closed(): Promise<void> {
    return this?.[kPlainLock]?.closed ?? rejectedWith(notPlain());
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return this?.[kPlainLock]?.cancel(reason) ?? rejectedWith(notPlain());
  }
}
exposeClass(ReadableStreamDefaultReader, (reader) => reader[kPlainLock].describe('readRequests'));

function readInto(lock: ReaderLock<ByteState> | undefined, view: unknown, options: unknown): Promise<ReadResult> {
  if (lock === undefined) throw notByob();
  checkView(view, 'view');
  const { min = 1 } = toDictionary(options, 'options');
  if (typeof min !== 'number') throw ERR_INVALID_ARG_TYPE('options.min', 'number', min);
  const minimum = toCount(min, 'options.min');
  if (view.byteLength === 0) throw ERR_WRONG_STATE('View or Viewed ArrayBuffer is zero-length or detached');
  if (minimum === 0) throw ERR_INVALID_ARG_VALUE('options.min', min, 'must be greater than 0');
  if (minimum > 1 && minimum * (classOf(view).BYTES_PER_ELEMENT ?? 1) > view.byteLength)
    throw ERR_OUT_OF_RANGE('options.min', '<= view.length', min);
  if (lock.state === undefined) throw unattached();
  const request = new PromisedRead();
  lock.state.readInto(view, minimum, request);
  return request.promise;
}

export class ReadableStreamBYOBReader {
  declare readonly [kByobLock]: ReaderLock<ByteState>;

  constructor(stream: object) {
    const state = stateOfArgument(stream, 'stream');
    if (state.owner === undefined && !(state instanceof ByteState))
      throw ERR_INVALID_ARG_VALUE('stream', stream, 'must be a byte stream');
    this[kByobLock] = new ReaderLock(stream, state as ByteState);
  }

  read(view: ArrayBufferView, options: unknown = undefined): Promise<ReadResult> {
    try {
      return readInto(this?.[kByobLock], view, options);
    } catch (error) {
      return rejectedWith(error);
    }
  }

  releaseLock(): void {
    if (this?.[kByobLock] === undefined) throw notByob();
    this[kByobLock].release();
  }

  get closed(): Promise<void> {
    return this?.[kByobLock]?.closed ?? rejectedWith(notByob());
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return this?.[kByobLock]?.cancel(reason) ?? rejectedWith(notByob());
  }
}
exposeClass(ReadableStreamBYOBReader, (reader) => reader[kByobLock].describe('readIntoRequests'));
