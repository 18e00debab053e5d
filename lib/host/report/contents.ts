// What a diagnostic report says. Packages read its header to tell glibc from musl.

import { thread } from '../../core/process/thread';
import { os } from '../../io/os/public';
import { heapFigures } from '../../native/heap';
import { glibcVersions, sharedObjects } from '../../native/versions';
import { workingFolder } from '../modules/resolving';

export interface Occasion {
  event: string;
  trigger: string;
  filename: string | null;
  error: unknown;
}

function header({ event, trigger, filename }: Occasion): object {
  const now = new Date();
  const [glibcVersionRuntime, glibcVersionCompiler] = glibcVersions();
  return {
    event,
    trigger,
    filename,
    dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
    dumpEventTimeStamp: `${now.getTime()}`,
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

function javascriptHeap(): object {
  const figures = Object.fromEntries(heapFigures());
  return {
    totalMemory: figures.total_heap_size,
    availableMemory: figures.total_available_size,
    usedMemory: figures.used_heap_size,
    memoryLimit: figures.heap_size_limit,
    mallocedMemory: figures.malloced_memory,
    externalMemory: figures.external_memory,
  };
}

function resourceUsage(): object {
  const usage = process.resourceUsage();
  return {
    free_memory: os.freemem(),
    total_memory: os.totalmem(),
    rss: process.memoryUsage.rss(),
    userCpuSeconds: usage.userCPUTime / 1e6,
    kernelCpuSeconds: usage.systemCPUTime / 1e6,
    maxRss: usage.maxRSS * 1024,
    pageFaults: { IORequired: usage.majorPageFault, IONotRequired: usage.minorPageFault },
    fsActivity: { reads: usage.fsRead, writes: usage.fsWrite },
  };
}

export function reportContents(occasion: Occasion, withEnvironment: boolean): object {
  return {
    header: header(occasion),
    javascriptStack: javascriptStack(occasion.error),
    javascriptHeap: javascriptHeap(),
    resourceUsage: resourceUsage(),
    ...(withEnvironment && { environmentVariables: { ...process.env } }),
    sharedObjects: sharedObjects(),
  };
}
