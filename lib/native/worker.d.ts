import type { Transfers } from './clone';
import type { CpuSampling, Figures, HeapSampling, SnapshotOptions } from './heap';
import type { ResourceId } from './resource';

export interface Limits {
  maxYoungGenerationSizeMb: number;
  maxOldGenerationSizeMb: number;
  codeRangeSizeMb: number;
  stackSizeMb: number;
}

export interface Options {
  name: string;
  /** The script and its arguments. */
  argv: string[];
  /** By default it has the parent's flags. */
  execArgv: string[] | undefined;
  nodeOptions: string | undefined;
  /** Each as "NAME=value". By default it has a copy of the parent's. */
  env: string[] | undefined;
  shareEnv: boolean;
  limits: Limits;
}

export function nextThreadId(): number;
/** Replaces each 0 with its default, and what is out of range with the nearest that works. */
export function completeLimits(limits: Limits): Limits;
export function start(
  options: Options,
  greeting: unknown,
  transfers: Transfers | undefined,
  onExit: (status: number, error: Error | undefined) => void,
): ResourceId;
export function terminate(worker: ResourceId): void;
/** In milliseconds. Undefined unless it is running. */
export function loopTimes(worker: ResourceId): [idle: number, active: number] | undefined;

// These interrupt the worker. If it ends first, there is no answer.
export type Answer<T> = (error: Error | null, value: T) => void;
export function heapFigures(worker: ResourceId, answer: Answer<Figures>): void;
export function heapSnapshot(worker: ResourceId, answer: Answer<ArrayBuffer>, options: SnapshotOptions): void;
export function cpuUsage(worker: ResourceId, answer: Answer<[user: number, system: number]>): void;
export function startCpuProfile(worker: ResourceId, answer: Answer<number>, sampling: CpuSampling): void;
export function stopCpuProfile(worker: ResourceId, answer: Answer<string>, id: number): void;
export function startHeapProfile(worker: ResourceId, answer: Answer<void>, sampling: HeapSampling): void;
export function stopHeapProfile(worker: ResourceId, answer: Answer<string>): void;
export function forgetQuestions(worker: ResourceId): void;

/** True in a worker, until it takes its greeting. */
export function isWorker(): boolean;
export function takeGreeting(): unknown;
/** From now on, the files that this realm opens are closed when it ends. */
export function trackDescriptors(warn: (message: string) => void): void;
