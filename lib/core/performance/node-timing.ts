// The stages of the process's life, and how busy its loop has been.

import * as native from '../../native/timing';
import { Milestone } from '../../native/timing';
import { now } from '../loop/clock';
import { kInternal, PerformanceEntry } from './entry';

export const MILESTONES = new Map([
  ['nodeStart', Milestone.RealmCreated],
  ['v8Start', Milestone.IsolateReady],
  ['bootstrapComplete', Milestone.ProgramStart],
  ['environment', Milestone.ContextReady],
  ['loopStart', Milestone.LoopStart],
  ['loopExit', Milestone.LoopExit],
]);

class PerformanceNodeTiming extends PerformanceEntry {
  constructor() {
    super(kInternal, 'node', 'node', 0, 0);
    const define = (name: string, get: () => unknown) =>
      Object.defineProperty(this, name, { get, enumerable: true, configurable: true });
    define('name', () => 'node');
    define('entryType', () => 'node');
    define('startTime', () => 0);
    define('duration', now);
    for (const [name, milestone] of MILESTONES) define(name, () => native.milestone(milestone));
    define('idleTime', native.idleTime);
  }

  /** Every event is handled in the turn that finds it, so all that were processed had been waiting. */
  get uvMetricsInfo(): object {
    const [loopCount, events] = native.loopCounts();
    return { loopCount, events, eventsWaiting: events };
  }

  override toJSON(): object {
    return { ...this };
  }
}

export const nodeTiming = new PerformanceNodeTiming();

interface Utilization {
  idle: number;
  active: number;
  utilization: number;
}

function utilization(idle: number, active: number): Utilization {
  return { idle, active, utilization: active / (idle + active) || 0 };
}

/** Since the loop began; since `first`; or from `second` to `first`. */
export function eventLoopUtilization(first?: Utilization, second?: Utilization): Utilization {
  const loopStart = native.milestone(Milestone.LoopStart);
  if (loopStart < 0) return utilization(0, 0);
  if (first && second) return utilization(first.idle - second.idle, first.active - second.active);
  const idle = native.idleTime();
  return utilization(idle - (first?.idle ?? 0), now() - loopStart - idle - (first?.active ?? 0));
}
