import { timeOrigin } from '../../native/timing';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_MISSING_ARGS } from '../errors/common';
import { inspectValue } from '../errors/describe';
import { Event } from '../events/event';
import { defineEventHandler, EventTarget, registryOf } from '../events/target';
import { now } from '../loop/clock';
import { defineInterface, kInspect, kInternal, PerformanceEntry, selectEntries } from './entry';
import { eventLoopUtilization, nodeTiming } from './node-timing';
import { entriesByName, entriesByType, isObserved } from './observer';
import { type BodyInfo, hasRoom, recordFetch, setBufferSize, type TimingInfo } from './resource-timing';
import { keptEntries, timeline } from './timeline';
import { timerify } from './timerify';
import { clearEntries, mark, measure } from './user-timing';

export { PerformanceObserver, PerformanceObserverEntryList } from './observer';
export { PerformanceResourceTiming } from './resource-timing';
export { PerformanceMark, PerformanceMeasure } from './user-timing';
export { PerformanceEntry };

export class Performance extends EventTarget {
  constructor(key?: symbol) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
    super();
  }

  get timeOrigin(): number {
    return timeOrigin();
  }

  now(): number {
    return now();
  }

  mark(...args: Parameters<typeof mark>): PerformanceEntry {
    return mark(...args);
  }

  measure(...args: Parameters<typeof measure>): PerformanceEntry {
    if ((args as unknown[]).length === 0) throw ERR_MISSING_ARGS('name');
    return measure(...args);
  }

  clearMarks(name?: string): void {
    clearEntries('mark', name);
  }

  clearMeasures(name?: string): void {
    clearEntries('measure', name);
  }

  clearResourceTimings(name?: string): void {
    timeline.resource = name === undefined ? [] : timeline.resource.filter((entry) => entry.name !== `${name}`);
  }

  getEntries(): PerformanceEntry[] {
    return selectEntries(keptEntries());
  }

  getEntriesByName(...args: unknown[]): PerformanceEntry[] {
    return entriesByName(keptEntries(), args);
  }

  getEntriesByType(...args: unknown[]): PerformanceEntry[] {
    return entriesByType(keptEntries(`${args[0]}`), args);
  }

  setResourceTimingBufferSize(...args: unknown[]): void {
    if (args.length === 0) throw ERR_MISSING_ARGS('maxSize');
    setBufferSize(args[0]);
  }

  toJSON(): object {
    return { nodeTiming, timeOrigin: timeOrigin(), eventLoopUtilization: eventLoopUtilization() };
  }

  [kInspect](depth: number, options: object): unknown {
    return depth < 0 ? this : `Performance ${inspectValue({ nodeTiming, timeOrigin: timeOrigin() }, options)}`;
  }
}

// It is also called with no `this`.
function markResourceTiming(
  timing: TimingInfo,
  url: string,
  initiatorType: string,
  _global: unknown,
  cacheMode = '',
  body: BodyInfo | undefined = undefined,
  responseStatus = 0,
  deliveryType = '',
): PerformanceEntry {
  const onFull = () => performance.dispatchEvent(new Event('resourcetimingbufferfull'));
  return recordFetch({ timing, url, initiatorType, cacheMode, body, responseStatus, deliveryType }, onFull);
}

defineEventHandler(Performance.prototype, 'resourcetimingbufferfull');
defineInterface(Performance);
for (const [name, value] of Object.entries({ eventLoopUtilization, nodeTiming, markResourceTiming, timerify }))
  Object.defineProperty(Performance.prototype, name, { value, writable: true, configurable: true });

export const performance = new Performance(kInternal);

/** Whether a script could ever see the timing of a fetch that ends now. */
export function wantsResourceTiming(): boolean {
  return hasRoom() || isObserved('resource') || registryOf(performance).count('resourcetimingbufferfull') > 0;
}
