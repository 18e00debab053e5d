// Checks the options of a stream or of a single call.

import { buffer } from '../../core/buffer/public';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkBoolean, checkInteger, checkNumber } from '../../core/errors/validate';
import { isAnyArrayBuffer } from '../../core/util/types';
import type { Settings } from '../../native/zlib';
import { Format } from '../../native/zlib';
import { constants as z } from './constants';
import { ERR_BROTLI_INVALID_PARAM, ERR_ZSTD_INVALID_PARAM } from './errors';

export { Format };

export type Options = Record<string, unknown>;

/** A library's numbers for the ways to flush. */
interface FlushModes {
  none: number;
  full: number;
  finish: number;
  highest: number;
}

export interface Plan extends Settings {
  modes: FlushModes;
  flush: number;
  finishFlush: number;
  chunkSize: number;
  maxOutputLength: number;
}

const ZLIB_MODES = { none: z.Z_NO_FLUSH, full: z.Z_FULL_FLUSH, finish: z.Z_FINISH, highest: z.Z_BLOCK };
const BROTLI_MODES = {
  none: z.BROTLI_OPERATION_PROCESS,
  full: z.BROTLI_OPERATION_FLUSH,
  finish: z.BROTLI_OPERATION_FINISH,
  highest: z.BROTLI_OPERATION_EMIT_METADATA,
};
const ZSTD_MODES = { none: z.ZSTD_e_continue, full: z.ZSTD_e_flush, finish: z.ZSTD_e_end, highest: z.ZSTD_e_end };

const { kMaxLength } = buffer;

/** Undefined and NaN give the default. */
export function numberIn(value: unknown, name: string, min: number, max: number, byDefault: number): number {
  if (value === undefined || Number.isNaN(value)) return byDefault;
  checkNumber(value, name);
  if (!Number.isFinite(value)) throw ERR_OUT_OF_RANGE(name, 'a finite number', value);
  if (value < min || value > max)
    throw ERR_OUT_OF_RANGE(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
  return Math.trunc(value);
}

function readDictionary({ dictionary }: Options): Settings['dictionary'] {
  if (dictionary === undefined || ArrayBuffer.isView(dictionary) || isAnyArrayBuffer(dictionary)) return dictionary;
  throw ERR_INVALID_ARG_TYPE('options.dictionary', ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], dictionary);
}

function readWindowBits(format: Format, { windowBits }: Options): number {
  // Zero asks for the size that the header gives.
  const hasHeader = format === Format.Inflate || format === Format.Gunzip || format === Format.Unzip;
  if (hasHeader && windowBits === 0) return 0;
  const least = format === Format.Gzip ? z.Z_MIN_WINDOWBITS + 1 : z.Z_MIN_WINDOWBITS;
  return numberIn(
    hasHeader ? (windowBits ?? undefined) : windowBits,
    'options.windowBits',
    least,
    z.Z_MAX_WINDOWBITS,
    z.Z_DEFAULT_WINDOWBITS,
  );
}

function readParameters({ params }: Options, highest: number, invalid: (key: string) => Error): Settings['parameters'] {
  const parameters: Settings['parameters'] = [];
  for (const [name, value] of Object.entries(params ?? {})) {
    const key = Number(name);
    if (!Number.isInteger(key) || key < 0 || key > highest || parameters.some(([seen]) => seen === key))
      throw invalid(name);
    if (typeof value !== 'number' && typeof value !== 'boolean')
      throw ERR_INVALID_ARG_TYPE('options.params[key]', 'number', value);
    parameters.push([key, Number(value) | 0]);
  }
  return parameters;
}

export function makePlan(format: Format, given: Options | null | undefined): Plan {
  const options = given ?? {};
  const modes = format <= Format.Unzip ? ZLIB_MODES : format <= Format.BrotliDecode ? BROTLI_MODES : ZSTD_MODES;
  const { rejectGarbageAfterEnd = false, pledgedSrcSize } = options;
  checkBoolean(rejectGarbageAfterEnd, 'options.rejectGarbageAfterEnd');
  const plan: Plan = {
    format,
    dictionary: readDictionary(options),
    rejectTrailing: rejectGarbageAfterEnd,
    level: z.Z_DEFAULT_LEVEL,
    windowBits: z.Z_DEFAULT_WINDOWBITS,
    memLevel: z.Z_DEFAULT_MEMLEVEL,
    strategy: z.Z_DEFAULT_STRATEGY,
    parameters: [],
    pledgedSize: undefined,
    modes,
    flush: numberIn(options.flush, 'options.flush', 0, modes.highest, modes.none),
    finishFlush: numberIn(options.finishFlush, 'options.finishFlush', 0, modes.highest, modes.finish),
    chunkSize: numberIn(options.chunkSize, 'options.chunkSize', z.Z_MIN_CHUNK, z.Z_MAX_CHUNK, z.Z_DEFAULT_CHUNK),
    maxOutputLength: numberIn(options.maxOutputLength, 'options.maxOutputLength', 1, kMaxLength, kMaxLength),
  };
  if (modes === ZLIB_MODES) {
    plan.windowBits = readWindowBits(format, options);
    plan.level = numberIn(options.level, 'options.level', z.Z_MIN_LEVEL, z.Z_MAX_LEVEL, plan.level);
    plan.memLevel = numberIn(options.memLevel, 'options.memLevel', z.Z_MIN_MEMLEVEL, z.Z_MAX_MEMLEVEL, plan.memLevel);
    plan.strategy = numberIn(options.strategy, 'options.strategy', z.Z_DEFAULT_STRATEGY, z.Z_FIXED, plan.strategy);
  } else if (modes === BROTLI_MODES) {
    plan.parameters = readParameters(options, z.BROTLI_PARAM_NDIRECT, ERR_BROTLI_INVALID_PARAM);
  } else {
    const highest = format === Format.ZstdEncode ? z.ZSTD_c_overlapLog : z.ZSTD_d_windowLogMax;
    plan.parameters = readParameters(options, highest, ERR_ZSTD_INVALID_PARAM);
    if (pledgedSrcSize !== undefined) checkInteger(pledgedSrcSize, 'options.pledgedSrcSize', 0);
    plan.pledgedSize = pledgedSrcSize;
  }
  return plan;
}
