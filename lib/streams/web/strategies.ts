import { ERR_INVALID_ARG_RANGE, ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } from '../../core/errors/common';
import { ERR_MISSING_OPTION } from './errors';
import { exposeClass, toCallback, toDictionary } from './idl';
import { isObject } from './jobs';

/** Undefined where every chunk counts as one. */
export type SizeOf = ((chunk: unknown) => unknown) | undefined;

export interface Strategy {
  readonly highWaterMark: number | undefined;
  readonly size: SizeOf;
}

const DEFAULT_STRATEGY: Strategy = { highWaterMark: undefined, size: undefined };

export function toStrategy(given: unknown, name = 'strategy'): Strategy {
  if (given === undefined) return DEFAULT_STRATEGY;
  const strategy = toDictionary(given, name);
  const mark = strategy.highWaterMark;
  const highWaterMark = mark === undefined ? undefined : +(mark as number);
  return { highWaterMark, size: toCallback(strategy.size, 'strategy.size') };
}

export function highWaterMarkOf({ highWaterMark }: Strategy, fallback: number): number {
  if (highWaterMark === undefined) return fallback;
  if (!(highWaterMark >= 0)) throw ERR_INVALID_ARG_RANGE('strategy.highWaterMark', highWaterMark);
  return highWaterMark;
}

export const isValidSize = (size: number): boolean => size >= 0 && size !== Infinity;
export const invalidSize = (size: number): Error => ERR_INVALID_ARG_RANGE('size', size);

const kByteLimit = Symbol('highWaterMark');
const kCountLimit = Symbol('highWaterMark');

// As properties, so that both are named "size".
const BY_BYTES = { size: (chunk: ArrayBufferView): number => chunk.byteLength };
const BY_COUNT = { size: (): number => 1 };

function requiredMark(init: unknown): number {
  if (!isObject(init)) throw ERR_INVALID_ARG_TYPE('init', 'Object', init);
  const { highWaterMark } = init as { highWaterMark?: number };
  if (highWaterMark === undefined) throw ERR_MISSING_OPTION('init.highWaterMark');
  return +highWaterMark;
}

function checked(mark: number | undefined, className: string): number {
  if (mark === undefined) throw ERR_INVALID_THIS(className);
  return mark;
}

export class ByteLengthQueuingStrategy {
  declare readonly [kByteLimit]: number;

  constructor(init: { highWaterMark: number }) {
    this[kByteLimit] = requiredMark(init);
  }

  get highWaterMark(): number {
    return checked(this?.[kByteLimit], 'ByteLengthQueuingStrategy');
  }

  get size(): (chunk: ArrayBufferView) => number {
    checked(this?.[kByteLimit], 'ByteLengthQueuingStrategy');
    return BY_BYTES.size;
  }
}
exposeClass(ByteLengthQueuingStrategy, ({ highWaterMark }) => ({ highWaterMark }));

export class CountQueuingStrategy {
  declare readonly [kCountLimit]: number;

  constructor(init: { highWaterMark: number }) {
    this[kCountLimit] = requiredMark(init);
  }

  get highWaterMark(): number {
    return checked(this?.[kCountLimit], 'CountQueuingStrategy');
  }

  get size(): () => number {
    checked(this?.[kCountLimit], 'CountQueuingStrategy');
    return BY_COUNT.size;
  }
}
exposeClass(CountQueuingStrategy, ({ highWaterMark }) => ({ highWaterMark }));
