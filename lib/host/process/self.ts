// What this thread knows of itself. In a worker, start.ts fills it in before any script runs.

import type { MessagePort } from '../../core/messaging/port';

export const self = {
  name: '',
  parentPort: null as MessagePort | null,
  workerData: null as unknown,
  limits: {},
  /** Each new worker gets a copy. */
  environmentData: new Map<unknown, unknown>(),
};

export function setEnvironmentData(key: unknown, value: unknown): void {
  if (value === undefined) self.environmentData.delete(key);
  else self.environmentData.set(key, value);
}
