// Sampling profiles of time and of allocation, and a log of garbage collections.

import {
  checkBoolean,
  checkInt32,
  checkInteger,
  checkNumber,
  checkObject,
  checkUint32,
} from '../../core/errors/validate';
import * as native from '../../native/heap';
import { close, type ResourceId } from '../../native/resource';

const MAX_INTERVAL_MS = (2 ** 31 - 1) / 1000;
const HEAP_FLAGS = ['forceGC', 'includeObjectsCollectedByMajorGC', 'includeObjectsCollectedByMinorGC'];

export function cpuSampling(options: unknown = {}): native.CpuSampling {
  checkObject(options, 'options');
  const { sampleInterval = 0, maxBufferSize = 2 ** 32 - 1 } = options as Record<string, unknown>;
  checkNumber(sampleInterval, 'options.sampleInterval', 0, MAX_INTERVAL_MS);
  checkUint32(maxBufferSize, 'options.maxBufferSize', 1);
  return { interval: Math.ceil(sampleInterval * 1000), maxSamples: maxBufferSize };
}

export function heapSampling(options: unknown = {}): native.HeapSampling {
  checkObject(options, 'options');
  const given = options as Record<string, unknown>;
  const { sampleInterval = 512 * 1024, stackDepth = 16 } = given;
  checkInteger(sampleInterval, 'options.sampleInterval', 1);
  checkInt32(stackDepth, 'options.stackDepth', 0);
  let flags = 0;
  for (const [bit, name] of HEAP_FLAGS.entries()) {
    if (given[name] !== undefined) checkBoolean(given[name], `options.${name}`);
    if (given[name]) flags |= 1 << bit;
  }
  return { interval: sampleInterval, stackDepth, flags };
}

class ProfileHandle {
  #finish: (() => string) | undefined;

  constructor(finish: () => string) {
    this.#finish = finish;
  }

  stop(): string | undefined {
    const finish = this.#finish;
    this.#finish = undefined;
    return finish?.();
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}

export function startCpuProfile(options?: unknown): ProfileHandle {
  const id = native.startCpuProfile(cpuSampling(options));
  return new ProfileHandle(() => native.stopCpuProfile(id));
}

export function startHeapProfile(options?: unknown): ProfileHandle {
  native.startHeapProfile(heapSampling(options));
  return new ProfileHandle(native.stopHeapProfile);
}

// By V8's GCType.
const GC_KINDS: Record<number, string> = {
  1: 'Scavenge',
  2: 'MinorMarkSweep',
  4: 'MarkSweepCompact',
  8: 'IncrementalMarking',
  16: 'ProcessWeakCallbacks',
};

function camelCased(figures: native.Figures): object {
  const rename = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(figures.map(([name, value]) => [rename(name), value]));
}

function heapAt([, , heap, spaces]: native.GcNote): object {
  return {
    heapStatistics: camelCased(heap),
    heapSpaceStatistics: spaces.map(([spaceName, figures]) => ({ spaceName, ...camelCased(figures) })),
  };
}

// One kind of collection may happen inside another.
function pairUp(notes: native.GcNote[]): object[] {
  const begun = new Map<number, native.GcNote>();
  return notes.flatMap((note) => {
    const [kind, time] = note;
    const before = begun.get(kind);
    if (!begun.delete(kind)) begun.set(kind, note);
    if (!before) return [];
    return { gcType: GC_KINDS[kind], beforeGC: heapAt(before), cost: time - before[1], afterGC: heapAt(note) };
  });
}

export class GCProfiler {
  #running: { log: ResourceId; startTime: number } | undefined;

  start(): void {
    this.#running ??= { log: native.startGcLog(), startTime: Date.now() };
  }

  stop(): object | undefined {
    if (!this.#running) return undefined;
    const { log, startTime } = this.#running;
    this.#running = undefined;
    const notes = native.takeGcLog(log);
    close(log);
    return { version: 1, startTime, statistics: pairUp(notes), endTime: Date.now() };
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}
