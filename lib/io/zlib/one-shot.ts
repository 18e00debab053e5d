// gzip(), gzipSync() and the like: one native call, with no stream.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { ERR_BUFFER_TOO_LARGE } from '../../core/buffer/errors';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkFunction } from '../../core/errors/validate';
import { isAnyArrayBuffer, isUint8Array } from '../../core/util/types';
import * as native from '../../native/zlib';
import { isQuick, runHere } from './dispatch';
import { Format, makePlan, type Options, type Plan } from './settings';

type Engine = { bytesWritten: number; close(): void };
type MakeEngine = (options: Options) => Engine;

// Deflate can expand a thousand times, and a single call does not stop part way.
const MAX_QUICK_DEFLATED = 1024;

export function toBytes(input: unknown): Uint8Array {
  if (typeof input === 'string') return Buffer.from(input);
  if (isUint8Array(input)) return input;
  if (ArrayBuffer.isView(input)) return new FastBuffer(input.buffer, input.byteOffset, input.byteLength);
  if (isAnyArrayBuffer(input)) return new FastBuffer(input);
  throw ERR_INVALID_ARG_TYPE('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], input);
}

/** One byte over what is allowed shows that there was too much. */
export function outputLimit(plan: Plan): number {
  return plan.maxOutputLength + 1;
}

export function toResult(plan: Plan, [output, , more]: native.Progress): Buffer {
  if (more || output.byteLength > plan.maxOutputLength) throw ERR_BUFFER_TOO_LARGE(plan.maxOutputLength);
  return new FastBuffer(output);
}

function finish(plan: Plan, progress: native.Progress, engine: Engine | undefined) {
  const buffer = toResult(plan, progress);
  if (!engine) return buffer;
  engine.bytesWritten = progress[1];
  engine.close();
  return { buffer, engine };
}

export function syncFunction(format: Format, makeEngine: MakeEngine) {
  return (input: unknown, options?: Options) => {
    const plan = makePlan(format, options);
    const progress = native.convertSync(plan, toBytes(input), plan.finishFlush, outputLimit(plan));
    return finish(plan, progress, options?.info ? makeEngine(options) : undefined);
  };
}

export function callbackFunction(format: Format, makeEngine: MakeEngine) {
  return (input: unknown, optionsOrCallback: unknown, lastArgument?: unknown): void => {
    const options = typeof optionsOrCallback === 'function' ? undefined : (optionsOrCallback as Options | undefined);
    const callback = typeof optionsOrCallback === 'function' ? optionsOrCallback : lastArgument;
    const plan = makePlan(format, options);
    checkFunction(callback, 'callback');
    const bytes = toBytes(input);
    const engine = options?.info ? makeEngine(options) : undefined;

    const done: native.Done = (error, progress) => {
      if (error) return callback(error);
      let result: unknown;
      try {
        result = finish(plan, progress, engine);
      } catch (tooLarge) {
        return callback(tooLarge);
      }
      callback(null, result);
    };
    const inflates = format >= Format.Inflate && format <= Format.Unzip;
    if (inflates ? bytes.length <= MAX_QUICK_DEFLATED : isQuick(plan, bytes.length)) {
      runHere(() => native.convertSync(plan, bytes, plan.finishFlush, outputLimit(plan)), done);
    } else {
      native.convert(plan, bytes, plan.finishFlush, outputLimit(plan), done);
    }
  };
}
