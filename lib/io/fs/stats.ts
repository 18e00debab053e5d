import { lazy } from '../../core/library/lazy';
import { deprecate } from '../../core/util/deprecate';
import { share } from '../../native/fs-record';
import { constants } from './constants';
import { ERR_NO_TEMPORAL } from './errors';

const RECORD_FIELDS = 18;
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'] as const;
const { S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFMT, S_IFREG, S_IFSOCK } = constants;

const record = lazy(() => {
  const memory = share();
  return {
    numbers: new Float64Array(memory, 0, RECORD_FIELDS),
    integers: new BigInt64Array(memory, RECORD_FIELDS * Float64Array.BYTES_PER_ELEMENT),
  };
});

type Field = 'dev' | 'mode' | 'nlink' | 'uid' | 'gid' | 'rdev' | 'blksize' | 'ino' | 'size' | 'blocks';
type Time = (typeof TIMES)[number];
type Fields<T> = Record<Field | `${Time}Ms`, T> & Record<Time, Date>;

const hasType = (stats: { mode: number | bigint }, type: number) => (Number(stats.mode) & S_IFMT) === type;

export interface StatsBase<T> extends Fields<T> {}
export class StatsBase<T extends number | bigint> {
  constructor(fields: ArrayLike<T>) {
    this.dev = fields[0];
    this.mode = fields[1];
    this.nlink = fields[2];
    this.uid = fields[3];
    this.gid = fields[4];
    this.rdev = fields[5];
    this.blksize = fields[6];
    this.ino = fields[7];
    this.size = fields[8];
    this.blocks = fields[9];
  }

  isDirectory(): boolean {
    return hasType(this, S_IFDIR);
  }
  isFile(): boolean {
    return hasType(this, S_IFREG);
  }
  isBlockDevice(): boolean {
    return hasType(this, S_IFBLK);
  }
  isCharacterDevice(): boolean {
    return hasType(this, S_IFCHR);
  }
  isSymbolicLink(): boolean {
    return hasType(this, S_IFLNK);
  }
  isFIFO(): boolean {
    return hasType(this, S_IFIFO);
  }
  isSocket(): boolean {
    return hasType(this, S_IFSOCK);
  }
}

const NS_PER_MS = 1_000_000n;
const NS_PER_SECOND = 1_000_000_000n;

export class NumberStats extends StatsBase<number> {
  // A double of milliseconds cannot hold these.
  readonly #nanoseconds: number[];

  constructor(fields: ArrayLike<number>) {
    super(fields);
    this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
    this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
    this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
    this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
    this.#nanoseconds = [fields[11], fields[13], fields[15], fields[17]];
  }

  static epochNanoseconds(stats: NumberStats, time: Time): bigint {
    const fraction = stats.#nanoseconds[TIMES.indexOf(time)];
    return BigInt(Math.round((stats[`${time}Ms`] - fraction / 1e6) / 1e3)) * NS_PER_SECOND + BigInt(fraction);
  }
}

export interface BigIntStats extends Record<`${Time}Ns`, bigint> {}
export class BigIntStats extends StatsBase<bigint> {
  constructor(fields: ArrayLike<bigint>) {
    super(fields);
    const times = TIMES.map((_, i) => fields[10 + 2 * i] * NS_PER_SECOND + fields[11 + 2 * i]);
    [this.atimeMs, this.mtimeMs, this.ctimeMs, this.birthtimeMs] = times.map((time) => time / NS_PER_MS);
    [this.atimeNs, this.mtimeNs, this.ctimeNs, this.birthtimeNs] = times;
  }
}

export type AnyStats = NumberStats | BigIntStats;

/** Few callers want a Date, so each is made when it is first read. */
function defineDerived<Stats extends object>(prototype: Stats, key: string, derive: (stats: Stats) => unknown): void {
  function keep(this: Stats, value: unknown): unknown {
    Reflect.defineProperty(this, key, { value, enumerable: true, configurable: true, writable: true });
    return value;
  }
  Object.defineProperty(prototype, key, {
    enumerable: !key.endsWith('Instant'),
    configurable: true,
    get(this: Stats) {
      return this === prototype ? undefined : keep.call(this, derive(this));
    },
    set: keep,
  });
}

function toInstant(nanoseconds: bigint): Temporal.Instant {
  if (typeof Temporal === 'undefined') throw ERR_NO_TEMPORAL();
  return new Temporal.Instant(nanoseconds);
}

for (const time of TIMES) {
  const milliseconds = `${time}Ms` as const;
  const toDate = (stats: AnyStats) => new Date(Math.round(Number(stats[milliseconds])));
  defineDerived(NumberStats.prototype, time, toDate);
  defineDerived(BigIntStats.prototype, time, toDate);
  defineDerived(NumberStats.prototype, `${time}Instant`, (stats) =>
    toInstant(NumberStats.epochNanoseconds(stats, time)),
  );
  defineDerived(BigIntStats.prototype, `${time}Instant`, (stats) => toInstant(stats[`${time}Ns`]));
}

const statsFromArguments = deprecate(
  (values: number[]) => {
    const times = TIMES.flatMap((_, i) => [0, values[10 + i] * 1e6]);
    return new NumberStats([...Array.from({ length: 10 }, (_, i) => values[i]), ...times]);
  },
  'fs.Stats constructor is deprecated.',
  'DEP0180',
);

/** The public face of NumberStats: it takes the fields as arguments, and works without `new`. */
export function Stats(this: unknown, ...values: number[]): object {
  const stats = statsFromArguments(values);
  return this instanceof NumberStats ? Object.assign(this, stats) : stats;
}
Stats.prototype = NumberStats.prototype;
NumberStats.prototype.constructor = Stats;

export function recordedStats(bigint: boolean): AnyStats {
  return bigint ? new BigIntStats(record().integers) : new NumberStats(record().numbers);
}

/** What stands for a file that does not exist. */
export function emptyStats(bigint: boolean): AnyStats {
  return bigint ? new BigIntStats(new BigInt64Array(RECORD_FIELDS)) : new NumberStats(new Float64Array(RECORD_FIELDS));
}

class StatFs {
  constructor([type, bsize, frsize, blocks, bfree, bavail, files, ffree]: Iterable<number | bigint>) {
    Object.assign(this, { type, bsize, frsize, blocks, bfree, bavail, files, ffree });
  }
}

export function recordedStatFs(bigint: boolean): StatFs {
  return new StatFs(bigint ? record().integers : record().numbers);
}
