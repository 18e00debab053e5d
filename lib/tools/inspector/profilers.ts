// The commands of the DevTools protocol that gyre has: those for profiles and heap snapshots.

import { Buffer } from '../../core/buffer/buffer';
import { cpuSampling, heapSampling } from '../../host/v8/profiles';
import { snapshotOptions } from '../../host/v8/snapshot';
import * as native from '../../native/heap';
import { ERR_INSPECTOR_COMMAND } from './errors';

export type Params = Record<string, unknown>;

const SNAPSHOT_CHUNK_SIZE = 100 * 1024;
const HEAP_STACK_DEPTH = 128;

function checkedInterval(interval: unknown): number {
  if (typeof interval !== 'number') throw ERR_INSPECTOR_COMMAND('Invalid parameters', -32602);
  if (!(interval > 0 && interval < 2 ** 31)) throw ERR_INSPECTOR_COMMAND('Invalid sampling interval');
  return Math.ceil(interval);
}

/** One session's profilers. A command returns its result, or nothing for an empty one. */
export class Profilers {
  #isCpuEnabled = false;
  #cpuInterval = 1000;
  #cpuProfile: number | undefined;
  #isSamplingHeap = false;

  constructor(private readonly notify: (method: string, params: Params) => void) {}

  readonly commands: Record<string, (params: Params) => object | undefined> = {
    'Profiler.enable': () => {
      this.#isCpuEnabled = true;
    },
    'Profiler.disable': () => {
      this.#isCpuEnabled = false;
      this.#stopCpu();
    },
    'Profiler.setSamplingInterval': ({ interval }) => {
      if (this.#cpuProfile !== undefined)
        throw ERR_INSPECTOR_COMMAND('Cannot change sampling interval when profiling.');
      this.#cpuInterval = checkedInterval(interval);
    },
    'Profiler.start': () => {
      if (!this.#isCpuEnabled) throw ERR_INSPECTOR_COMMAND('Profiler is not enabled');
      this.#cpuProfile ??= native.startCpuProfile({ ...cpuSampling(), interval: this.#cpuInterval });
    },
    'Profiler.stop': () => {
      const json = this.#stopCpu();
      if (json === undefined) throw ERR_INSPECTOR_COMMAND('No recording profiles found');
      return { profile: JSON.parse(json) };
    },

    // This turns on only the tracking of objects, which gyre lacks. The other commands work without it.
    'HeapProfiler.enable': () => undefined,
    'HeapProfiler.disable': () => {
      this.#stopHeap();
    },
    'HeapProfiler.startSampling': ({ samplingInterval = 32 * 1024, ...flags }) => {
      const sampleInterval = checkedInterval(samplingInterval);
      if (this.#isSamplingHeap) return;
      native.startHeapProfile(heapSampling({ stackDepth: HEAP_STACK_DEPTH, ...flags, sampleInterval }));
      this.#isSamplingHeap = true;
    },
    'HeapProfiler.stopSampling': () => {
      const json = this.#stopHeap();
      if (json === undefined) throw ERR_INSPECTOR_COMMAND('V8 sampling heap profiler was not started.');
      return { profile: JSON.parse(json) };
    },
    'HeapProfiler.takeHeapSnapshot': ({ exposeInternals, captureNumericValue }) => {
      const options = snapshotOptions({ exposeInternals, exposeNumericValues: captureNumericValue });
      const json = Buffer.from(native.snapshot(options));
      // V8 escapes all but ASCII, so a chunk may end anywhere.
      for (let at = 0; at < json.length; at += SNAPSHOT_CHUNK_SIZE) {
        const chunk = json.toString('latin1', at, at + SNAPSHOT_CHUNK_SIZE);
        this.notify('HeapProfiler.addHeapSnapshotChunk', { chunk });
      }
    },
  };

  stop(): void {
    this.#stopCpu();
    this.#stopHeap();
  }

  #stopCpu(): string | undefined {
    const id = this.#cpuProfile;
    this.#cpuProfile = undefined;
    return id === undefined ? undefined : native.stopCpuProfile(id);
  }

  #stopHeap(): string | undefined {
    if (!this.#isSamplingHeap) return undefined;
    this.#isSamplingHeap = false;
    return native.stopHeapProfile();
  }
}
