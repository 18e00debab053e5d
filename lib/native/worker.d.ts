// Generated from src/bindings/threads/worker.cc by `make declarations`. Do not edit.

import type { Transfers } from './clone';
import type { Done } from './common';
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
  execArgv?: string[];
  nodeOptions?: string;
  /** Each as "NAME=value". By default it has a copy of the parent's. */
  env?: string[];
  shareEnv: boolean;
  limits: Limits;
}
export type Answer<T> = Done<T>;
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
/** This and the next six interrupt the worker. If it ends first, there is no answer. */
export function heapFigures(worker: ResourceId, answer: (error: Error | null, value: Figures) => void): void;
export function heapSnapshot(
  worker: ResourceId,
  answer: (error: Error | null, value: ArrayBuffer) => void,
  options: SnapshotOptions,
): void;
export function cpuUsage(
  worker: ResourceId,
  answer: (error: Error | null, value: [user: number, system: number]) => void,
): void;
export function startCpuProfile(
  worker: ResourceId,
  answer: (error: Error | null, value: number) => void,
  sampling: CpuSampling,
): void;
export function stopCpuProfile(
  worker: ResourceId,
  answer: (error: Error | null, value: string) => void,
  id: number,
): void;
export function startHeapProfile(
  worker: ResourceId,
  answer: (error: Error | null, value: void) => void,
  sampling: HeapSampling,
): void;
export function stopHeapProfile(worker: ResourceId, answer: (error: Error | null, value: string) => void): void;
export function forgetQuestions(worker: ResourceId): void;
/** True in a worker, until it takes its greeting. */
export function isWorker(): boolean;
export function takeGreeting(): unknown;
/** From now on, the files that this realm opens are closed when it ends. */
export function trackDescriptors(warn: (message: string) => void): void;
