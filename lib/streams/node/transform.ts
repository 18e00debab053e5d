import { callableClass } from '../../core/classes/callable';
import { ERR_METHOD_NOT_IMPLEMENTED } from '../../core/errors/common';
import { nextTick } from '../../core/loop/ticks';
import { Duplex, initDuplex } from './duplex';
import type { Callback, DuplexOptions } from './types';

export type TransformCallback = (error?: Error | null, output?: unknown) => void;

export interface TransformOptions extends DuplexOptions {
  transform?(chunk: unknown, encoding: string, callback: TransformCallback): void;
  flush?(callback: TransformCallback): void;
}

/** The callback of a write whose output filled the readable side. It waits for the next read. */
const kHeldWrite = Symbol('kHeldWrite');

class TransformMembers extends Duplex {
  declare [kHeldWrite]: Callback | null;
  _flush?(callback: TransformCallback): void;

  _transform(_chunk: unknown, _encoding: string, _callback: TransformCallback): void {
    throw ERR_METHOD_NOT_IMPLEMENTED('_transform()');
  }

  override _write(chunk: unknown, encoding: string, callback: Callback): void {
    const output = this._readableState;
    const lengthBefore = output.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) return callback(error);
      if (result != null) this.push(result);
      // After a push(null), the end gets to listeners before any more is written.
      if (output.ended) return nextTick(callback);
      const isFull = output.length !== lengthBefore && output.length >= output.highWaterMark;
      if (isFull && !this._writableState.ended) this[kHeldWrite] = callback;
      else callback();
    });
  }

  override _read(_size?: number): void {
    const held = this[kHeldWrite];
    if (!held) return;
    this[kHeldWrite] = null;
    held();
  }

  override _final(callback?: Callback): void {
    const conclude: TransformCallback = (error, result) => {
      if (error) return callback ? callback(error) : void this.destroy(error);
      if (result != null) this.push(result);
      this.push(null);
      callback?.();
    };
    if (typeof this._flush === 'function' && !this.destroyed) this._flush(conclude);
    else conclude();
  }
}

const flushAndEnd = TransformMembers.prototype._final;

/** A stream with a _final() of its own is flushed after it. */
function onPrefinish(this: TransformMembers): void {
  if (this._final !== flushAndEnd) flushAndEnd.call(this);
}

/** With no room for output, the writable side must not buffer either unless it is told to. */
function withoutBuffering(options: TransformOptions): TransformOptions {
  const writableHighWaterMark = options.writableHighWaterMark || 0;
  return { ...options, highWaterMark: undefined, readableHighWaterMark: 0, writableHighWaterMark };
}

export function initTransform(stream: TransformMembers, options: TransformOptions | undefined): void {
  const isUnbuffered = options && (options.highWaterMark ?? options.readableHighWaterMark) === 0;
  initDuplex(stream, isUnbuffered ? withoutBuffering(options) : options);
  // Output comes from writes, so it need not wait for a first _read().
  stream._readableState.sync = false;
  stream[kHeldWrite] = null;
  if (typeof options?.transform === 'function') stream._transform = options.transform;
  if (typeof options?.flush === 'function') stream._flush = options.flush;
  stream.on('prefinish', onPrefinish);
}

export type Transform = TransformMembers;
export const Transform = callableClass(function Transform(this: TransformMembers, options?: TransformOptions): unknown {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  initTransform(this, options);
}, TransformMembers);
