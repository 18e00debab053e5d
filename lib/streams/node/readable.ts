import { callableClass } from '../../core/classes/callable';
import { ERR_METHOD_NOT_IMPLEMENTED } from '../../core/errors/common';
import { captureRejectionSymbol, EventEmitter, type EventName, type Listener } from '../../core/events/emitter';
import { lazy } from '../../core/library/lazy';
import { nextTick } from '../../core/loop/ticks';
import { hasListener, Stream } from './legacy';
import { destroyStream, dispose, reopen } from './lifecycle';
import { pipe, unpipe } from './pipe';
import { ReadableState } from './readable-state';
import { push, read, scheduleFill, scheduleReadable, scheduleResume, unshift } from './reading';
import { setUp } from './setup';
import type { AnyStream, Callback, Destination, PipeOptions, ReadableOptions } from './types';
import { fromWeb, toWeb } from './web';

export type { ReadableOptions };

const iteration = lazy(() => require(import('./iterator')));
const sources = lazy(() => require(import('./readable-from')));
const emitter = EventEmitter.prototype;

class ReadableMembers extends Stream {
  declare _readableState: ReadableState;
  _construct?(callback: Callback): void;

  static ReadableState = ReadableState;

  static from(iterable: unknown, options?: ReadableOptions): ReadableMembers {
    return sources().readableFrom(iterable, options);
  }

  static wrap(source: AnyStream, options?: ReadableOptions): ReadableMembers {
    return sources().readableAround(source, options);
  }

  static fromWeb(stream: unknown, options?: unknown): ReadableMembers {
    return fromWeb().readableFromWeb(stream, options) as ReadableMembers;
  }

  static toWeb(stream: unknown, options?: unknown): ReadableStream {
    return toWeb().readableToWeb(stream, options) as ReadableStream;
  }

  _read(_size: number): void {
    throw ERR_METHOD_NOT_IMPLEMENTED('_read()');
  }

  _destroy(error: Error | null, callback: Callback): void {
    callback(error);
  }

  _undestroy(): void {
    reopen(this);
  }

  destroy(error?: unknown, callback?: Callback): this {
    destroyStream(this, error, callback);
    return this;
  }

  push(chunk: unknown, encoding?: BufferEncoding): boolean {
    return push(this, this._readableState, chunk, encoding);
  }

  unshift(chunk: unknown, encoding?: BufferEncoding): boolean {
    return unshift(this, this._readableState, chunk, encoding);
  }

  read(size?: number): unknown {
    return read(this, this._readableState, size);
  }

  setEncoding(encoding?: BufferEncoding): this {
    this._readableState.decodeAs(encoding);
    return this;
  }

  isPaused(): boolean {
    const state = this._readableState;
    return state.paused || state.flowing === false;
  }

  pause(): this {
    const state = this._readableState;
    if (state.lifecycle.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.paused = true;
    return this;
  }

  resume(): this {
    const state = this._readableState;
    if (state.lifecycle.destroyed) return this;
    if (!state.flowing) {
      // A 'readable' listener keeps control of the flow.
      state.flowing = !state.readableListening;
      scheduleResume(this, state);
    }
    state.paused = false;
    return this;
  }

  override pipe<T extends object>(destination: T, options?: PipeOptions): T {
    pipe(this, destination as Destination, options);
    return destination;
  }

  unpipe(destination?: object): this {
    unpipe(this, destination as Destination | undefined);
    return this;
  }

  override on(name: EventName, listener: Listener): this {
    emitter.on.call(this, name, listener);
    if (name === 'data') startPushing(this);
    else if (name === 'readable') startPulling(this);
    return this;
  }

  override removeListener(name: EventName, listener: Listener): this {
    emitter.removeListener.call(this, name, listener);
    // A tick later, so that once('readable') can be renewed without the stream starting to flow.
    if (name === 'readable') nextTick(reviewMode, this);
    return this;
  }

  override removeAllListeners(...args: [name?: EventName]): this {
    emitter.removeAllListeners.apply(this, args);
    if (args[0] === 'readable' || args[0] === undefined) nextTick(reviewMode, this);
    return this;
  }

  wrap(source: AnyStream): this {
    sources().feedFromLegacy(this, source);
    return this;
  }

  iterator(options?: { destroyOnReturn?: boolean }): AsyncGenerator<unknown, void> {
    return iteration().iterate(this, options);
  }

  [Symbol.asyncIterator](): AsyncGenerator<unknown, void> {
    return iteration().iterate(this, undefined);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return dispose(this, this.readableEnded);
  }

  [captureRejectionSymbol](error: unknown): void {
    this.destroy(error);
  }

  // Packages read these on objects that have no state, the prototype among them.

  get readable(): boolean {
    const state = this._readableState;
    if (!state || state.readable === false || state.endEmitted) return false;
    return !state.lifecycle.destroyed && !state.lifecycle.errorEmitted;
  }

  set readable(value: boolean) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  }

  get destroyed(): boolean {
    return this._readableState?.lifecycle.destroyed ?? false;
  }

  set destroyed(value: boolean) {
    if (this._readableState) this._readableState.lifecycle.destroyed = value;
  }

  get closed(): boolean {
    return this._readableState?.lifecycle.closed ?? false;
  }

  get errored(): Error | null {
    return this._readableState?.lifecycle.errored ?? null;
  }

  get readableAborted(): boolean {
    const state = this._readableState;
    return Boolean(state?.lifecycle.isBroken) && state.readable !== false && !state.endEmitted;
  }

  get readableDidRead(): boolean {
    return this._readableState?.dataEmitted;
  }

  get readableEnded(): boolean {
    return this._readableState?.endEmitted ?? false;
  }

  get readableFlowing(): boolean | null {
    return this._readableState?.flowing;
  }

  set readableFlowing(value: boolean | null) {
    if (this._readableState) this._readableState.flowing = value;
  }

  get readableBuffer(): unknown[] {
    return this._readableState?.buffer;
  }

  get readableEncoding(): BufferEncoding | null {
    return this._readableState?.encoding ?? null;
  }

  get readableHighWaterMark(): number {
    return this._readableState?.highWaterMark;
  }

  get readableLength(): number {
    return this._readableState?.length;
  }

  get readableObjectMode(): boolean {
    return this._readableState?.objectMode ?? false;
  }
}

function startPushing(stream: ReadableMembers): void {
  const state = stream._readableState;
  if (stream._events?.readable !== undefined) state.readableListening = true;
  if (state.flowing !== false) stream.resume();
}

function startPulling(stream: ReadableMembers): void {
  const state = stream._readableState;
  if (state.endEmitted || state.readableListening) return;
  state.readableListening = state.needReadable = true;
  state.flowing = state.emittedReadable = false;
  if (state.length > 0) scheduleReadable(stream, state);
  else if (!state.reading) nextTick(prime, stream);
}

function prime(stream: ReadableMembers): void {
  stream.read(0);
}

function reviewMode(stream: ReadableMembers): void {
  const state = stream._readableState;
  state.readableListening = hasListener(stream, 'readable');
  if (state.resumeScheduled && !state.paused) state.flowing = true;
  else if (hasListener(stream, 'data')) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

/** Makes up for the reads that were asked for during _construct(). */
export function beginReading(stream: ReadableMembers): void {
  if (stream._readableState.needReadable) scheduleFill(stream, stream._readableState);
}

export type Readable = ReadableMembers;
export const Readable = callableClass(function Readable(this: ReadableMembers, options?: ReadableOptions): unknown {
  if (!(this instanceof Readable)) return Reflect.construct(Readable, [options]);
  this._readableState = new ReadableState(undefined, this);
  if (options) {
    this._readableState.configure(options);
    if (typeof options.read === 'function') this._read = options.read;
  }
  setUp(this, options, beginReading);
}, ReadableMembers);

Object.assign(Readable.prototype, {
  addListener: ReadableMembers.prototype.on,
  off: ReadableMembers.prototype.removeListener,
});

// The operators are loaded when one is first called.
const operations = lazy(() => require(import('./operators')));
const OPERATORS = [
  'compose',
  'drop',
  'every',
  'filter',
  'find',
  'flatMap',
  'forEach',
  'map',
  'reduce',
  'some',
  'take',
  'toArray',
] as const;
for (const name of OPERATORS) {
  const { [name]: value } = {
    [name](...args: unknown[]): unknown {
      return Reflect.apply(operations().operators[name], this, args);
    },
  };
  if (name !== 'toArray') Object.defineProperty(value, 'length', { value: 1 });
  Object.defineProperty(Readable.prototype, name, { value, writable: true, configurable: true });
}
