// What every compression stream does.

import { FastBuffer } from '../../core/buffer/buffer';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_STATE } from '../../core/errors/common';
import { type AsyncContext, captureContext, withContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import * as native from '../../native/zlib';
import { finished } from '../../streams/node/finished';
import { initTransform, Transform } from '../../streams/node/transform';
import type { Callback } from '../../streams/node/types';
import { constants as z } from './constants';
import { isQuick, runHere } from './dispatch';
import { outputLimit, toBytes, toResult } from './one-shot';
import { type Format, makePlan, numberIn, type Options, type Plan } from './settings';

// Each step writes up to this much, which waits here if the reader is slow.
const POOLED_STEP = 256 * 1024;
const QUICK_STEP = 64 * 1024;

export const kPlan = Symbol('plan');
/** Null once the stream is closed. */
export const kSession = Symbol('session');
export const kOnPool = Symbol('onPool');
const kContext = Symbol('context');
const kResume = Symbol('resume');
const kFinishSent = Symbol('finishSent');
const kRequest = Symbol('request');

/** Flushes and changes of level wait their turn among the writes, as empty chunks. */
interface Request {
  flush: number;
  tuning?: [level: number, strategy: number];
}
type Chunk = Uint8Array & { [kRequest]?: Request };

function queueRequest(stream: CodecStreamMembers, request: Request, callback?: Callback): void {
  if (stream.writableFinished) {
    if (callback) nextTick(callback);
  } else if (stream.writableEnded) {
    if (callback) stream.once('end', callback);
  } else {
    const chunk: Chunk = new FastBuffer(0);
    chunk[kRequest] = request;
    stream.write(chunk, callback);
  }
}

/** Pushes `output` from `start` in chunks, pausing for a full reader while there is `more` to come. */
function deliver(
  stream: CodecStreamMembers,
  output: ArrayBuffer,
  start: number,
  more: boolean,
  then: () => void,
): void {
  const { chunkSize } = stream[kPlan];
  const total = output.byteLength;
  for (let at = start; at < total; at += chunkSize) {
    const wanted = stream.push(new FastBuffer(output, at, Math.min(chunkSize, total - at)));
    if (stream.destroyed) break;
    if (!wanted && (more || at + chunkSize < total)) {
      stream[kResume] = () => deliver(stream, output, at + chunkSize, more, then);
      return;
    }
  }
  then();
}

function feed(stream: CodecStreamMembers, input: Uint8Array, flush: number, quick: boolean, callback: Callback): void {
  const session = stream[kSession];
  if (!session) {
    callback();
    return;
  }

  const done: native.Done = (error, progress) => {
    stream[kOnPool] = false;
    if (stream.destroyed) {
      native.close(session);
      return callback();
    }
    if (error) {
      // No write or flush is called back, as in Node: packages take a flush's callback to mean success.
      stream.destroy(error);
      return;
    }
    const [output, consumed, more] = progress;
    stream.bytesWritten += consumed;
    deliver(stream, output, 0, more, () => {
      if (more) return feed(stream, input.subarray(consumed), flush, false, callback);
      if (consumed < input.length) stream.push(null);
      callback();
    });
  };

  // The output belongs to whoever made the stream, and not to its writer, which may be a shared socket.
  withContext(stream[kContext], () => {
    if (quick) {
      runHere(() => native.stepSync(session, input, flush, QUICK_STEP), done);
    } else {
      native.step(session, input, flush, Math.max(POOLED_STEP, stream[kPlan].chunkSize), done);
      stream[kOnPool] = true;
    }
  });
}

export function openSession(stream: CodecStreamMembers): native.Session {
  if (!stream[kSession]) throw ERR_INVALID_STATE('zlib binding closed');
  if (stream[kOnPool]) throw ERR_INVALID_STATE('a write is in progress');
  return stream[kSession];
}

class CodecStreamMembers extends Transform {
  declare bytesWritten: number;
  declare [kSession]: native.Session | null;
  declare [kPlan]: Plan;
  declare [kContext]: AsyncContext;
  declare [kOnPool]: boolean;
  declare [kFinishSent]: boolean;
  declare [kResume]: (() => void) | undefined;

  get _closed(): boolean {
    return !this[kSession];
  }

  reset(): void {
    native.reset(openSession(this));
  }

  flush(kind?: number | Callback, callback?: Callback): void {
    const { modes } = this[kPlan];
    if (typeof kind === 'function') queueRequest(this, { flush: modes.full }, kind);
    else queueRequest(this, { flush: numberIn(kind, 'kind', 0, modes.highest, modes.full) }, callback);
  }

  close(callback?: Callback): void {
    if (callback) finished(this, callback);
    this.destroy();
  }

  override _transform(chunk: Chunk, _encoding: string, callback: Callback): void {
    const plan = this[kPlan];
    const { flush, tuning } = chunk[kRequest] ?? (plan as Request);
    // The last chunk ends the stream, which saves a step.
    const last =
      this.writableEnded &&
      this.writableLength === chunk.length &&
      chunk.length > 0 &&
      this._writableState.bufferedRequestCount === 0;
    this[kFinishSent] = last;
    const done: Callback = !tuning
      ? callback
      : (error) => {
          if (!error && this[kSession]) native.tune(this[kSession], ...tuning);
          callback(error);
        };
    feed(this, chunk, last ? plan.finishFlush : flush, isQuick(plan, chunk.length), done);
  }

  override _flush(callback: Callback): void {
    if (this[kFinishSent]) callback();
    else feed(this, new FastBuffer(0), this[kPlan].finishFlush, isQuick(this[kPlan], 0), callback);
  }

  // The writable side finishes without waiting for the reader; _flush() runs after it.
  override _final(callback: Callback): void {
    callback();
  }

  override _read(size?: number): void {
    const resume = this[kResume];
    this[kResume] = undefined;
    if (resume) resume();
    else super._read(size);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    if (this[kSession] && !this[kOnPool]) native.close(this[kSession]);
    this[kSession] = null;
    callback(error);
  }

  /** Undocumented, but packages use it to work synchronously. */
  _processChunk(chunk: unknown, flush: number, callback?: Callback): Buffer | undefined {
    const input = toBytes(chunk);
    if (typeof callback === 'function') return void feed(this, input, flush, false, callback);
    const progress = native.wholeSync(openSession(this), input, flush, outputLimit(this[kPlan]));
    this.bytesWritten += progress[1];
    return toResult(this[kPlan], progress);
  }
}

export function initStream(stream: CodecStreamMembers, format: Format, options: Options | null | undefined): void {
  const plan = makePlan(format, options);
  const session = native.open(plan);
  initTransform(
    stream,
    options
      ? { ...options, flush: undefined, encoding: undefined, objectMode: false, writableObjectMode: false }
      : undefined,
  );
  stream.bytesWritten = 0;
  stream[kSession] = session;
  stream[kPlan] = plan;
  stream[kContext] = captureContext();
  stream[kOnPool] = false;
  stream[kFinishSent] = false;
  stream[kResume] = undefined;
}

export type CodecStream = CodecStreamMembers;
export const CodecStream = callableClass(function ZlibBase(this: CodecStreamMembers) {}, CodecStreamMembers);

/** The streams that zlib itself serves. */
export class ZlibStream extends CodecStream {
  params(level: number, strategy: number, callback?: Callback): void {
    const plan = this[kPlan];
    const newLevel = numberIn(level, 'level', z.Z_MIN_LEVEL, z.Z_MAX_LEVEL, plan.level);
    const newStrategy = numberIn(strategy, 'strategy', z.Z_DEFAULT_STRATEGY, z.Z_FIXED, plan.strategy);
    if (newLevel === plan.level && newStrategy === plan.strategy) {
      if (callback) nextTick(callback);
      return;
    }
    plan.level = newLevel;
    plan.strategy = newStrategy;
    queueRequest(this, { flush: z.Z_SYNC_FLUSH, tuning: [newLevel, newStrategy] }, callback);
  }
}
