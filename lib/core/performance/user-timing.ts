// Marks and measures: https://w3c.github.io/user-timing/

import { milestone } from '../../native/timing';
import { ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../errors/common';
import { defineError } from '../errors/define';
import { DOMException } from '../errors/dom-exception';
import { checkNumber, checkObject, checkString } from '../errors/validate';
import { now } from '../loop/clock';
import { defineInterface, kInternal, PerformanceNodeEntry } from './entry';
import { MILESTONES } from './node-timing';
import { notifyObservers } from './observer';
import { timeline } from './timeline';

const ERR_PERFORMANCE_INVALID_TIMESTAMP = defineError(
  'ERR_PERFORMANCE_INVALID_TIMESTAMP',
  TypeError,
  (time: number) => `${time} is not a valid timestamp`,
);
const ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS = defineError(
  'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS',
  TypeError,
  (problem: string) => problem,
);

interface MarkOptions {
  startTime?: number;
  detail?: unknown;
}
interface MeasureOptions {
  start?: string | number;
  end?: string | number;
  duration?: number;
  detail?: unknown;
}

const LEAK_THRESHOLD = 1e6;
const latestMarks = new Map<string, number>();

function markName(value: unknown): string {
  const name = `${value}`;
  if (MILESTONES.has(name)) throw ERR_INVALID_ARG_VALUE('name', name);
  return name;
}

function timestamp(time: unknown, name: string): number {
  checkNumber(time, name);
  if (time < 0) throw ERR_PERFORMANCE_INVALID_TIMESTAMP(time);
  return time;
}

function copyOf(detail: unknown = null): unknown {
  return typeof detail === 'string' || detail === null
    ? detail
    : require(import('../messaging/structured-clone')).structuredClone(detail);
}

export class PerformanceMark extends PerformanceNodeEntry {
  constructor(...args: [name?: unknown, options?: MarkOptions | null]) {
    if (args.length === 0) throw ERR_MISSING_ARGS('name');
    const name = markName(args[0]);
    const options = args[1] ?? {};
    checkObject(options, 'options');
    const { startTime, detail }: MarkOptions = options;
    super(kInternal, name, 'mark', timestamp(startTime ?? now(), 'startTime'), 0, copyOf(detail));
  }
}
defineInterface(PerformanceMark);

export class PerformanceMeasure extends PerformanceNodeEntry {}
defineInterface(PerformanceMeasure);

function keep<Entry extends PerformanceNodeEntry>(type: 'mark' | 'measure', entry: Entry): Entry {
  notifyObservers(entry);
  const count = timeline[type].push(entry);
  if (count === LEAK_THRESHOLD + 1) {
    const method = type === 'mark' ? 'clearMarks' : 'clearMeasures';
    const message = `Possible perf_hooks memory leak detected. ${count} ${type} entries added to the global performance entry buffer. Use performance.${method} to clear the buffer.`;
    const details = { name: 'MaxPerformanceEntryBufferExceededWarning', entryType: type, count };
    process.emitWarning(Object.assign(new Error(message), details));
  }
  return entry;
}

export function mark(...args: [name?: unknown, options?: MarkOptions]): PerformanceMark {
  const entry = new PerformanceMark(...args);
  latestMarks.set(entry.name, entry.startTime);
  return keep('mark', entry);
}

function timeOf(markOrTime: unknown): number {
  if (typeof markOrTime === 'number') return timestamp(markOrTime, 'time');
  const name = `${markOrTime}`;
  const stage = MILESTONES.get(name);
  const time = stage === undefined ? latestMarks.get(name) : milestone(stage);
  if (time === undefined) throw new DOMException(`The "${name}" performance mark has not been set`, 'SyntaxError');
  return time;
}

export function measure(name: unknown, startOrOptions?: unknown, endMark?: unknown): PerformanceMeasure {
  checkString(name, 'name');
  const isOptions = typeof startOrOptions === 'object';
  const options = (isOptions ? (startOrOptions ?? {}) : { start: startOrOptions }) as MeasureOptions;
  const { start, end = endMark, detail } = options;
  const duration = options.duration === undefined ? undefined : timestamp(options.duration, 'duration');
  if (isOptions && endMark !== undefined && (start ?? options.end) !== undefined)
    throw ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS('endMark must not be specified');
  if (start !== undefined && end !== undefined && duration !== undefined)
    throw ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS(
      'Must not have options.start, options.end, and options.duration specified',
    );

  const to = end === undefined ? now() : timeOf(end);
  let from = 0;
  if (start !== undefined) from = timeOf(start);
  else if (end !== undefined && duration !== undefined) from = to - duration;
  const length = (start ?? end) === undefined ? to : (duration ?? to - from);
  return keep('measure', new PerformanceMeasure(kInternal, name, 'measure', from, length, copyOf(detail)));
}

export function clearEntries(type: 'mark' | 'measure', name: unknown): void {
  if (name === undefined) {
    timeline[type] = [];
    if (type === 'mark') latestMarks.clear();
    return;
  }
  const unwanted = type === 'mark' ? markName(name) : `${name}`;
  timeline[type] = timeline[type].filter((entry) => entry.name !== unwanted);
  if (type === 'mark') latestMarks.delete(unwanted);
}
