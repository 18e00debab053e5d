// Clocks, and what the process has used.

import { ERR_INVALID_ARG_RANGE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkArray, checkNumber, checkObject } from '../../core/errors/validate';
import { nowInNanoseconds } from '../../core/loop/clock';
import * as native from '../../native/process';

const clock = new Uint32Array(new ArrayBuffer(8));

export function hrtime(since?: [number, number]): [number, number] {
  native.readClock(clock);
  if (since === undefined) return [clock[0], clock[1]];
  checkArray(since, 'time');
  if (since.length !== 2) throw ERR_OUT_OF_RANGE('time', '2', (since as unknown[]).length);
  const seconds = clock[0] - since[0];
  const nanoseconds = clock[1] - since[1];
  return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
}
hrtime.bigint = nowInNanoseconds;

function earlier(previous: NodeJS.CpuUsage, field: keyof NodeJS.CpuUsage): number {
  const value = previous[field];
  checkNumber(value, `prevValue.${field}`);
  if (!(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) throw ERR_INVALID_ARG_RANGE(`prevValue.${field}`, value);
  return value;
}

function cpuSince(previous: NodeJS.CpuUsage | undefined, threadOnly: boolean): NodeJS.CpuUsage {
  const [user, system] = native.cpuUsage(threadOnly);
  if (!previous) return { user, system };
  checkObject(previous, 'prevValue');
  return { user: user - earlier(previous, 'user'), system: system - earlier(previous, 'system') };
}

export function cpuUsage(previous?: NodeJS.CpuUsage): NodeJS.CpuUsage {
  return cpuSince(previous, false);
}

export function threadCpuUsage(previous?: NodeJS.CpuUsage): NodeJS.CpuUsage {
  return cpuSince(previous, true);
}

export function memoryUsage(): NodeJS.MemoryUsage {
  const [heapTotal, heapUsed, external, arrayBuffers] = native.heapUsage();
  return { rss: native.residentBytes(), heapTotal, heapUsed, external, arrayBuffers };
}
memoryUsage.rss = native.residentBytes;

const RESOURCE_FIELDS = [
  'userCPUTime',
  'systemCPUTime',
  'maxRSS',
  'sharedMemorySize',
  'unsharedDataSize',
  'unsharedStackSize',
  'minorPageFault',
  'majorPageFault',
  'swappedOut',
  'fsRead',
  'fsWrite',
  'ipcSent',
  'ipcReceived',
  'signalsCount',
  'voluntaryContextSwitches',
  'involuntaryContextSwitches',
];

export function resourceUsage(): Record<string, number> {
  return Object.fromEntries(native.resourceUsage().map((value, i) => [RESOURCE_FIELDS[i], value]));
}
