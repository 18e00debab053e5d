// The object that node:cluster exports. It is a primary's until joinCluster() makes it a worker's.

import { EventEmitter } from '../../core/events/emitter';
import { defineLazy, lazy } from '../../core/library/lazy';
import type { Settings } from './primary';
import { Worker } from './worker';

const primary = lazy(() => require(import('./primary')));

export const SCHED_NONE = 1;
export const SCHED_RR = 2;

const setupPrimary = (settings?: Settings): void => primary().setup(settings);

export const primaryMembers = {
  workers: {} as Record<number, Worker>,
  settings: {} as Settings,
  SCHED_NONE,
  SCHED_RR,
  schedulingPolicy: SCHED_RR,
  setupPrimary,
  setupMaster: setupPrimary,
  fork: (env?: object): Worker => primary().forkWorker(env),
  disconnect: (callback?: () => void): void => primary().disconnectAll(callback),
};

export const cluster = Object.assign(
  new EventEmitter(),
  { isWorker: false, isMaster: true, isPrimary: true, Worker },
  primaryMembers,
);

defineLazy(cluster, 'schedulingPolicy', () =>
  process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR,
);
