// --cpu-prof and --heap-prof.

import { checkInt32 } from '../../core/errors/validate';
import { optionEnabled, optionValue } from '../../core/library/options';
import { dirname, extname, resolve } from '../../core/path/posix';
import { serving } from '../../core/process/serving';
import { thread } from '../../core/process/thread';
import { makeDirectories } from '../../native/fs';
import * as native from '../../native/heap';
import { isSupervised } from '../../native/serve';
import { afterSendingSignal } from '../process/signals';
import { nextName } from './file-names';

const CPU_INTERVAL_US = 1000;
const HEAP_INTERVAL_BYTES = 512 * 1024;
const HEAP_STACK_DEPTH = 128;

/** Loops and workers are all given the same name, and would overwrite each other's files. */
function ownName(given: string): string {
  const name = given.replace(/\$\{pid\}/g, `${process.pid}`);
  const isLoop = serving.active && isSupervised();
  const marks = thread.isMain ? (isLoop && name === given ? [process.pid] : []) : [process.pid, thread.id];
  const extension = extname(name);
  return [name.slice(0, name.length - extension.length), ...marks].join('.') + extension;
}

/** The folder is made now, so that a bad one does not cost a whole run. */
function fileFor(flag: string, kind: string, extension: string): string {
  const given = optionValue(`${flag}-name`);
  const folder = optionValue(`${flag}-dir`) ?? optionValue('--diagnostic-dir') ?? '.';
  const file = resolve(folder, given === undefined ? nextName(kind, extension) : ownName(given));
  makeDirectories(dirname(file), 0o777);
  return file;
}

function intervalFor(flag: string, byDefault: number): number {
  const interval = Number(optionValue(flag) ?? byDefault);
  checkInt32(interval, flag, 1);
  return interval;
}

export function applyProfileFlags(): void {
  // A signal that ends the process now waits for the profiles. A script that sends one to itself must get no further.
  afterSendingSignal(native.endIfSignalled);
  if (optionEnabled('--cpu-prof')) {
    const interval = intervalFor('--cpu-prof-interval', CPU_INTERVAL_US);
    native.recordCpuProfile(fileFor('--cpu-prof', 'CPU', '.cpuprofile'), { interval, maxSamples: 2 ** 32 - 1 });
  }
  if (optionEnabled('--heap-prof')) {
    const interval = intervalFor('--heap-prof-interval', HEAP_INTERVAL_BYTES);
    const file = fileFor('--heap-prof', 'Heap', '.heapprofile');
    native.recordHeapProfile(file, { interval, stackDepth: HEAP_STACK_DEPTH, flags: 0 });
  }
}
