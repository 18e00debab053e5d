import { callableClass } from '../../core/classes/callable';
import { ERR_METHOD_NOT_IMPLEMENTED } from '../../core/errors/common';
import { captureRejectionSymbol } from '../../core/events/emitter';
import { nextTick } from '../../core/loop/ticks';
import { checkEncoding } from './defaults';
import { ERR_STREAM_CANNOT_PIPE } from './errors';
import { Stream } from './legacy';
import { destroyStream, dispose, fail, reopen } from './lifecycle';
import { setUp } from './setup';
import type { BufferedWrite, Callback, WritableOptions } from './types';
import { fromWeb, toWeb } from './web';
import { WritableState } from './writable-state';
import { abandon, end, flushBacklog, ignore, tryFinish, write } from './writing';

export type { WritableOptions };

class WritableMembers extends Stream {
  declare _writableState: WritableState;
  _construct?(callback: Callback): void;
  _writev?(chunks: BufferedWrite[], callback: Callback): void;
  _final?(callback: Callback): void;

  static WritableState = WritableState;

  static fromWeb(stream: unknown, options?: unknown): WritableMembers {
    return fromWeb().writableFromWeb(stream, options) as WritableMembers;
  }

  static toWeb(stream: unknown): WritableStream {
    return toWeb().writableToWeb(stream) as WritableStream;
  }

  _write(chunk: unknown, encoding: string, callback: Callback): void {
    if (!this._writev) throw ERR_METHOD_NOT_IMPLEMENTED('_write()');
    this._writev([{ chunk, encoding } as BufferedWrite], callback);
  }

  _destroy(error: Error | null, callback: Callback): void {
    callback(error);
  }

  _undestroy(): void {
    reopen(this);
  }

  destroy(error?: unknown, callback?: Callback): this {
    const state = this._writableState;
    if (state && !state.lifecycle.destroyed && (state.bufferedRequestCount > 0 || state.endCallbacks))
      nextTick(abandon, state);
    destroyStream(this, error, callback);
    return this;
  }

  write(chunk: unknown, encoding?: string | Callback | null, callback?: Callback): boolean {
    if (typeof encoding === 'function') return write(this, chunk, undefined, encoding) === true;
    return write(this, chunk, encoding ?? undefined, typeof callback === 'function' ? callback : ignore) === true;
  }

  end(chunk?: unknown, encoding?: string | Callback | null, callback?: Callback): this {
    let done: unknown = callback;
    let refusal: Error | undefined;
    if (typeof chunk === 'function') {
      done = chunk;
    } else {
      if (typeof encoding === 'function') done = encoding;
      const named = typeof encoding === 'function' ? undefined : (encoding ?? undefined);
      const outcome = chunk == null || write(this, chunk, named, ignore);
      if (typeof outcome !== 'boolean') refusal = outcome;
    }
    end(this, refusal, typeof done === 'function' ? (done as Callback) : undefined);
    return this;
  }

  cork(): void {
    this._writableState.corked++;
  }

  uncork(): void {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    if (!state.writing) flushBacklog(this, state);
  }

  setDefaultEncoding(encoding: string): this {
    const name = typeof encoding === 'string' ? encoding.toLowerCase() : encoding;
    checkEncoding(name);
    this._writableState.defaultEncoding = name;
    return this;
  }

  override pipe<T extends object>(_destination: T): T {
    return fail(this, ERR_STREAM_CANNOT_PIPE()) as never;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return dispose(this, this.writableFinished);
  }

  [captureRejectionSymbol](error: unknown): void {
    this.destroy(error);
  }

  // Packages read these on objects that have no state, the prototype among them.

  get writable(): boolean {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.ending && !state.ended && !state.lifecycle.isBroken;
  }

  set writable(value: boolean) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  }

  get destroyed(): boolean {
    return this._writableState?.lifecycle.destroyed ?? false;
  }

  set destroyed(value: boolean) {
    if (this._writableState) this._writableState.lifecycle.destroyed = value;
  }

  get closed(): boolean {
    return this._writableState?.lifecycle.closed ?? false;
  }

  get errored(): Error | null {
    return this._writableState?.lifecycle.errored ?? null;
  }

  get writableAborted(): boolean {
    const state = this._writableState;
    return Boolean(state?.lifecycle.isBroken) && state.writable !== false && !state.finished;
  }

  get writableEnded(): boolean {
    return this._writableState?.ending ?? false;
  }

  get writableFinished(): boolean {
    return this._writableState?.finished ?? false;
  }

  get writableNeedDrain(): boolean {
    const state = this._writableState;
    return Boolean(state?.needDrain) && !state.ending && !state.lifecycle.destroyed;
  }

  get writableBuffer(): BufferedWrite[] {
    return this._writableState?.getBuffer();
  }

  get writableCorked(): number {
    return this._writableState?.corked ?? 0;
  }

  get writableHighWaterMark(): number {
    return this._writableState?.highWaterMark;
  }

  get writableLength(): number {
    return this._writableState?.length;
  }

  get writableObjectMode(): boolean {
    return this._writableState?.objectMode ?? false;
  }
}

export function adoptWriteHooks(
  stream: Pick<WritableMembers, '_write' | '_writev' | '_final'>,
  options: WritableOptions,
): void {
  if (typeof options.write === 'function') stream._write = options.write;
  if (typeof options.writev === 'function') stream._writev = options.writev;
  if (typeof options.final === 'function') stream._final = options.final;
}

/** Makes up for the writes and the end() that came during _construct(). */
export function beginWriting(stream: WritableMembers): void {
  const state = stream._writableState;
  if (!state.writing) flushBacklog(stream, state);
  tryFinish(stream, state, false);
}

export type Writable = WritableMembers;
export const Writable = callableClass(function Writable(this: WritableMembers, options?: WritableOptions): unknown {
  if (!(this instanceof Writable)) return Reflect.construct(Writable, [options]);
  this._writableState = new WritableState(undefined, this);
  if (options) {
    this._writableState.configure(options);
    adoptWriteHooks(this, options);
  }
  setUp(this, options, beginWriting);
}, WritableMembers);

Object.assign(Writable.prototype, { _writev: null });

// A Duplex counts as a Writable, though it inherits from Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(this: unknown, candidate: WritableMembers | null | undefined): boolean {
    if (Function.prototype[Symbol.hasInstance].call(this, candidate)) return true;
    return this === Writable && candidate?._writableState instanceof WritableState;
  },
});
