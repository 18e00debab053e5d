// What a diagnostic report says. Packages read its header to tell glibc from musl.

import { thread } from '../../core/process/thread';
import { os } from '../../io/os/public';
import { heapFigures } from '../../native/heap';
import { nativeStack } from '../../native/report';
import { glibcVersions, sharedObjects } from '../../native/versions';
import { workingFolder } from '../modules/resolving';
import { handles, interfaces, userLimits } from './system';

export interface Occasion {
  event: string;
  trigger: string;
  filename: string | null;
  error: unknown;
  /** The report is for an event that has yet to happen. */
  isAhead?: boolean;
}

/** Stands for a value that native code fills in. No other text in a report can hold a NUL. */
export const later = (name: string) => `\0${name}`;

function header({ event, trigger, filename }: Occasion, figure: Figure): object {
  const [glibcVersionRuntime, glibcVersionCompiler] = glibcVersions();
  return {
    reportVersion: 5,
    event,
    trigger,
    filename,
    dumpEventTime: figure('time'),
    dumpEventTimeStamp: figure('timestamp'),
    processId: process.pid,
    threadId: thread.id,
    cwd: workingFolder(),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    glibcVersionRuntime,
    glibcVersionCompiler,
    wordSize: 64,
    arch: process.arch,
    platform: process.platform,
    componentVersions: { ...process.versions },
    release: { ...process.release },
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    host: os.hostname(),
  };
}

function javascriptStack(error: unknown): object {
  const [message, ...frames] = String((error as Error | undefined)?.stack ?? error).split('\n');
  const properties = Object.entries(Object.getOwnPropertyDescriptors(Error.isError(error) ? error : {}))
    // Showing an object could run the program's code.
    .filter(([, { enumerable, value, get }]) => enumerable && !get && Object(value) !== value)
    .map(([name, { value }]) => [name, String(value)]);
  return { message, stack: frames.map((frame) => frame.trim()), errorProperties: Object.fromEntries(properties) };
}

/** A figure by its name, which src/runtime/diagnostics/fatal_report.cc knows too. */
type Figure = (name: string) => unknown;

function currentFigures(): Figure {
  const usage = process.resourceUsage();
  const figures: Record<string, unknown> = {
    ...Object.fromEntries(heapFigures()),
    time: new Date().toISOString().replace(/\.\d+/, ''),
    timestamp: `${Date.now()}`,
    native_stack: nativeStack().map((symbol) => ({ symbol })),
    free_memory: os.freemem(),
    rss: process.memoryUsage.rss(),
    user_seconds: usage.userCPUTime / 1e6,
    kernel_seconds: usage.systemCPUTime / 1e6,
    max_rss: usage.maxRSS * 1024,
    major_faults: usage.majorPageFault,
    minor_faults: usage.minorPageFault,
    reads: usage.fsRead,
    writes: usage.fsWrite,
  };
  return (name) => figures[name];
}

function javascriptHeap(figure: Figure): object {
  return {
    totalMemory: figure('total_heap_size'),
    executableMemory: figure('total_heap_size_executable'),
    totalCommittedMemory: figure('total_physical_size'),
    availableMemory: figure('total_available_size'),
    usedMemory: figure('used_heap_size'),
    memoryLimit: figure('heap_size_limit'),
    mallocedMemory: figure('malloced_memory'),
    externalMemory: figure('external_memory'),
    nativeContextCount: figure('number_of_native_contexts'),
    detachedContextCount: figure('number_of_detached_contexts'),
  };
}

function resourceUsage(figure: Figure): object {
  return {
    free_memory: figure('free_memory'),
    total_memory: os.totalmem(),
    rss: figure('rss'),
    userCpuSeconds: figure('user_seconds'),
    kernelCpuSeconds: figure('kernel_seconds'),
    maxRss: figure('max_rss'),
    pageFaults: { IORequired: figure('major_faults'), IONotRequired: figure('minor_faults') },
    fsActivity: { reads: figure('reads'), writes: figure('writes') },
  };
}

export function reportContents(occasion: Occasion, settings: { excludeEnv: boolean; excludeNetwork: boolean }): object {
  const figure = occasion.isAhead ? later : currentFigures();
  return {
    header: { ...header(occasion, figure), ...(!settings.excludeNetwork && { networkInterfaces: interfaces() }) },
    javascriptStack: javascriptStack(occasion.error),
    javascriptHeap: javascriptHeap(figure),
    nativeStack: figure('native_stack'),
    resourceUsage: resourceUsage(figure),
    ...(!occasion.isAhead && { libuv: handles() }),
    ...(!settings.excludeEnv && { environmentVariables: { ...process.env } }),
    userLimits: userLimits(),
    sharedObjects: sharedObjects(),
  };
}
