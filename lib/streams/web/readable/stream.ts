import { ERR_INVALID_ARG_VALUE, ERR_INVALID_THIS } from '../../../core/errors/common';
import { rejectedWith } from '../../../core/loop/promises';
import { kDisturbed, kErrored, kReadable } from '../../node/status';
import { type ChunkVisitor, kClosedPromise, kEachChunk, kFailStream } from '../../node/web';
import { ERR_WRONG_STATE } from '../errors';
import { exposeClass, INTERNAL, toDictionary } from '../idl';
import { Outcome, UNHEARD } from '../outcome';
import { pipe, toPipeOptions } from '../pipe';
import { type WritableStream, writableStateOfArgument } from '../writable/stream';
import { ByteState } from './byte-state';
import { eachChunk } from './each-chunk';
import { kReadableState, readableStateOf, stateOfArgument } from './handle';
import { openIterable } from './iterable-source';
import { isIteratorIntact, iterate } from './iterator';
import { ReadableStreamBYOBReader, ReadableStreamDefaultReader } from './readers';
import { openScriptSource } from './script-source';
import type { WebReadableState } from './state';
import { type Clone, teeState } from './tee';

function stateOf(stream: unknown): WebReadableState {
  const state = readableStateOf(stream);
  if (state === undefined) throw ERR_INVALID_THIS('ReadableStream');
  return state;
}

export class ReadableStream<T = unknown> {
  declare readonly [kReadableState]: WebReadableState;
  declare [Symbol.asyncIterator]: () => AsyncIterableIterator<T>;

  constructor(source: unknown = undefined, strategy: unknown = undefined) {
    this[kReadableState] = source === INTERNAL ? (strategy as WebReadableState) : openScriptSource(source, strategy);
  }

  static from<T>(iterable: AsyncIterable<T> | Iterable<T>): ReadableStream<T> {
    return wrapReadable(openIterable(iterable));
  }

  get locked(): boolean {
    return stateOf(this).owner !== undefined;
  }

  cancel(reason: unknown = undefined): Promise<void> {
    const state = readableStateOf(this);
    if (state === undefined) return rejectedWith(ERR_INVALID_THIS('ReadableStream'));
    if (state.owner !== undefined) return rejectedWith(ERR_WRONG_STATE('ReadableStream is locked'));
    const outcome = new Outcome();
    state.cancel(reason, outcome);
    return outcome.promise;
  }

  getReader(): ReadableStreamDefaultReader<T>;
  getReader(options: { mode: 'byob' }): ReadableStreamBYOBReader;
  getReader(options: unknown = undefined): object {
    stateOf(this);
    const { mode } = toDictionary(options, 'options');
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== 'byob') throw ERR_INVALID_ARG_VALUE('options.mode', mode);
    return new ReadableStreamBYOBReader(this);
  }

  pipeThrough<Out>(
    transform: { readable: ReadableStream<Out>; writable: WritableStream<T> },
    options: unknown = undefined,
  ): ReadableStream<Out> {
    const source = stateOf(this);
    const readable = transform?.readable;
    stateOfArgument(readable, 'transform.readable');
    pipe(source, writableStateOfArgument(transform.writable, 'transform.writable'), toPipeOptions(options), UNHEARD);
    return readable;
  }

  pipeTo(destination: WritableStream<T>, options: unknown = undefined): Promise<void> {
    const outcome = new Outcome();
    try {
      pipe(stateOf(this), writableStateOfArgument(destination, 'destination'), toPipeOptions(options), outcome);
    } catch (error) {
      outcome.reject(error);
    }
    return outcome.promise;
  }

  tee(): [ReadableStream<T>, ReadableStream<T>] {
    return teeStream(this);
  }

  values(options: unknown = undefined): AsyncIterableIterator<T> {
    return iterate(stateOf(this), Boolean(toDictionary(options, 'options').preventCancel));
  }

  get [kDisturbed](): boolean | undefined {
    return readableStateOf(this)?.isDisturbed;
  }

  get [kErrored](): boolean {
    return readableStateOf(this)?.status === 'errored';
  }

  get [kReadable](): boolean {
    return readableStateOf(this)?.status === 'readable';
  }

  get [kClosedPromise](): { promise: Promise<void> } | undefined {
    return readableStateOf(this)?.closed;
  }

  [kEachChunk](visit: ChunkVisitor): Promise<void> | undefined {
    return this[Symbol.asyncIterator] === values && isIteratorIntact() ? eachChunk(stateOf(this), visit) : undefined;
  }

  [kFailStream](reason: unknown): void {
    stateOf(this).error(reason);
  }
}
exposeClass(ReadableStream, (stream) => {
  const state = stateOf(stream);
  return { locked: state.owner !== undefined, state: state.status, supportsBYOB: state instanceof ByteState };
});
const { values } = ReadableStream.prototype;
Object.defineProperty(ReadableStream, 'from', { enumerable: true });
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: values,
  configurable: true,
  writable: true,
});

export function wrapReadable<T>(state: WebReadableState): ReadableStream<T> {
  return new ReadableStream(INTERNAL, state);
}

export function teeStream<T>(stream: ReadableStream<T>, clone?: Clone): [ReadableStream<T>, ReadableStream<T>] {
  const branches = teeState(stateOf(stream), clone);
  return [wrapReadable(branches[0]), wrapReadable(branches[1])];
}
