import * as native from '../../native/histogram';
import { close } from '../../native/resource';
import { idleTime } from '../../native/timing';
import { defineCodec } from '../classes/codecs';
import { allowProxies } from '../classes/proxied';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_TYPE, ERR_NOT_IMPLEMENTED, ERR_OUT_OF_RANGE } from '../errors/common';
import { inspectValue } from '../errors/describe';
import { checkBoolean, checkInteger, checkNumber, checkObject } from '../errors/validate';
import { now } from '../loop/clock';
import { clearImmediate, setImmediate } from '../loop/immediates';
import { kInspect, kInternal } from './entry';

type Integer = number | bigint;

function checkPositive(value: unknown, name: string, min: Integer = 1): asserts value is Integer {
  if (typeof value !== 'bigint') checkInteger(value, name, Number(min));
  else if (value < min || value >= 2n ** 63n) throw ERR_OUT_OF_RANGE(name, `>= ${min} && < 2n ** 63n`, value);
}

export let countsOf: (histogram: Histogram) => native.Counts;

export class Histogram {
  readonly #counts: native.Counts;

  static {
    countsOf = (histogram) => histogram.#counts;
  }

  constructor(key: symbol, counts: native.Counts) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#counts = counts;
  }

  get count(): number {
    return Number(this.countBigInt);
  }

  get countBigInt(): bigint {
    return native.count(this.#counts);
  }

  get min(): number {
    return Number(this.minBigInt);
  }

  get minBigInt(): bigint {
    return native.min(this.#counts);
  }

  get max(): number {
    return Number(this.maxBigInt);
  }

  get maxBigInt(): bigint {
    return native.max(this.#counts);
  }

  get exceeds(): number {
    return Number(this.exceedsBigInt);
  }

  get exceedsBigInt(): bigint {
    return native.exceeds(this.#counts);
  }

  get mean(): number {
    return native.mean(this.#counts);
  }

  get stddev(): number {
    return native.stddev(this.#counts);
  }

  get skewness(): number {
    return (this.count >= 3 && native.standardizedMoment(this.#counts, 3)) || 0;
  }

  /** In excess of a normal distribution's. */
  get kurtosis(): number {
    return (this.count >= 4 && native.standardizedMoment(this.#counts, 4) - 3) || 0;
  }

  get percentiles(): Map<number, number> {
    return new Map(native.percentiles(this.#counts).map(([percent, value]) => [percent, Number(value)]));
  }

  get percentilesBigInt(): Map<number, bigint> {
    return new Map(native.percentiles(this.#counts));
  }

  percentile(percentile: number): number {
    return Number(this.percentileBigInt(percentile));
  }

  percentileBigInt(percentile: number): bigint {
    checkNumber(percentile, 'percentile');
    if (!(percentile > 0 && percentile <= 100)) throw ERR_OUT_OF_RANGE('percentile', '> 0 && <= 100', percentile);
    return native.percentile(this.#counts, percentile);
  }

  reset(): void {
    native.reset(this.#counts);
  }

  toJSON(): object {
    const { count, min, max, mean, exceeds, stddev, skewness, kurtosis } = this;
    const percentiles = Object.fromEntries(this.percentiles);
    return { count, min, max, mean, exceeds, stddev, skewness, kurtosis, percentiles };
  }

  [kInspect](depth: number, options: object): unknown {
    if (depth !== null && depth < 0) return `[${this.constructor.name}]`;
    const { min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles } = this;
    return `Histogram ${inspectValue({ min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles }, options)}`;
  }
}

const MISSING_METHODS =
  'burnRate ccdf cdf cliffsD cohensD countAt export ksTest linearBuckets logBuckets mannWhitneyTest meanCI percentileCI percentilesAt qrde subtract welchTest';
for (const name of MISSING_METHODS.split(' ')) {
  const value = () => {
    throw ERR_NOT_IMPLEMENTED(`histogram.${name}()`);
  };
  Object.defineProperty(Histogram.prototype, name, { value, writable: true, configurable: true });
}
for (const name of ['ewmaMean', 'ewmaStddev', 'ewmaErrorRate']) {
  const get = () => {
    throw ERR_NOT_IMPLEMENTED(`histogram.${name}`);
  };
  Object.defineProperty(Histogram.prototype, name, { get, configurable: true });
}

export class RecordableHistogram extends Histogram {
  #previous: bigint | undefined;

  record(value: Integer): void {
    checkPositive(value, 'val');
    native.record(countsOf(this), value, 0);
  }

  recordCorrected(value: Integer, expectedInterval: Integer): void {
    checkPositive(value, 'val');
    checkPositive(expectedInterval, 'expectedInterval');
    native.record(countsOf(this), value, expectedInterval);
  }

  recordDelta(): void {
    const now = process.hrtime.bigint();
    if (this.#previous !== undefined) native.record(countsOf(this), now - this.#previous, 0);
    this.#previous = now;
  }

  add(other: RecordableHistogram): void {
    if (!(other instanceof RecordableHistogram)) throw ERR_INVALID_ARG_TYPE('other', 'RecordableHistogram', other);
    native.add(countsOf(this), countsOf(other));
  }

  override reset(): void {
    super.reset();
    this.#previous = undefined;
  }
}

/** Starts recording, and returns the function that stops it. */
type Sampler = (counts: native.Counts) => () => void;

function sampleByTimer(resolution: number): Sampler {
  return (counts) => {
    const watch = native.watchDelay(counts, resolution);
    return () => close(watch);
  };
}

/** Records how long each turn of the loop was busy. An unreferenced immediate never wakes the loop. */
const sampleEachTurn: Sampler = (counts) => {
  const busyTime = () => now() - idleTime();
  let before = busyTime();
  let next = setImmediate(sample).unref();
  function sample(): void {
    const after = busyTime();
    native.record(counts, Math.max(1, Math.round((after - before) * 1e6)), 0);
    before = after;
    next = setImmediate(sample).unref();
  }
  return () => clearImmediate(next);
};

class ELDHistogram extends Histogram {
  readonly #sampler: Sampler;
  #stop: (() => void) | undefined;

  constructor(key: symbol, counts: native.Counts, sampler: Sampler) {
    super(key, counts);
    this.#sampler = sampler;
  }

  enable(): boolean {
    if (this.#stop) return false;
    this.#stop = this.#sampler(countsOf(this));
    return true;
  }

  disable(): boolean {
    if (!this.#stop) return false;
    this.#stop();
    this.#stop = undefined;
    return true;
  }

  [Symbol.dispose](): void {
    this.disable();
  }
}

interface Range {
  lowest?: Integer;
  highest?: Integer;
  figures?: number;
}

export function createHistogram(options: Range = {}): RecordableHistogram {
  checkObject(options, 'options');
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 }: Range = options;
  for (const name of ['halfLife', 'threshold']) {
    if (Reflect.get(options, name)) throw ERR_NOT_IMPLEMENTED(`The "${name}" option`);
  }
  checkPositive(lowest, 'options.lowest');
  checkPositive(highest, 'options.highest', 2n * BigInt(lowest));
  checkInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(kInternal, native.create(lowest, highest, figures));
}

export function monitorEventLoopDelay(options: { resolution?: number } = {}): ELDHistogram {
  checkObject(options, 'options');
  const { resolution = 10, samplePerIteration = false } = options as Record<string, unknown>;
  checkBoolean(samplePerIteration, 'options.samplePerIteration');
  checkInteger(resolution, 'options.resolution', 1);
  const sampler = samplePerIteration ? sampleEachTurn : sampleByTimer(resolution);
  return new ELDHistogram(kInternal, native.create(1000, Number.MAX_SAFE_INTEGER, 3), sampler);
}

for (const Class of [Histogram, RecordableHistogram, ELDHistogram]) allowProxies(Class);

// A clone shares the counts.
for (const Class of [Histogram, RecordableHistogram]) {
  defineCodec(module.id, Class, {
    pack: countsOf,
    unpack: (counts) => new Class(kInternal, counts),
  });
}
