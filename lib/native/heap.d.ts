// Generated from src/bindings/v8/heap.cc by `make declarations`. Do not edit.

import type { Path } from './fs';
import type { ResourceId } from './resource';

export type Figures = [name: string, value: number][];
export interface SnapshotOptions {
  exposeInternals: boolean;
  exposeNumericValues: boolean;
}
export interface CpuSampling {
  /** In microseconds. */
  interval: number;
  maxSamples: number;
}
export interface HeapSampling {
  /** In bytes. */
  interval: number;
  stackDepth: number;
  /** 1 collects first; 2 and 4 include what major and minor collections have freed. */
  flags: number;
}
export type GcNote = [kind: number, microseconds: number, heap: Figures, spaces: [space: string, figures: Figures][]];
export interface CppPage {
  committed_size_bytes: number;
  resident_size_bytes: number;
  used_size_bytes: number;
  object_statistics: { allocated_bytes: number; object_count: number }[];
}
export interface CppSpace {
  committed_size_bytes: number;
  resident_size_bytes: number;
  used_size_bytes: number;
  name: string;
  page_stats: CppPage[];
  free_list_stats: { bucket_size: number[]; free_count: number[]; free_size: number[] };
}
export interface CppHeap {
  committed_size_bytes: number;
  resident_size_bytes: number;
  used_size_bytes: number;
  space_statistics: CppSpace[];
  type_names: string[];
}
export function heapFigures(): Figures;
export function spaceFigures(): [space: string, figures: Figures][];
export function codeFigures(): Figures;
export function cppHeapFigures(detailed: boolean): CppHeap;
export function setFlags(flags: string): void;
export function cacheVersion(): number;
export function isOneByte(text: string): boolean;
/** Collects garbage, and finds what still inherits from `prototype`. */
export function heirsOf(prototype: unknown): object[];
export function snapshot(options: SnapshotOptions): ArrayBuffer;
export function writeSnapshot(path: Path, options: SnapshotOptions): void;
/** Each file's name has a serial number between `prefix` and `suffix`. Only the first call counts. */
export function snapshotNearLimit(count: number, prefix: string, suffix: string): void;
export function startCpuProfile(sampling: CpuSampling): number;
export function stopCpuProfile(id: number): string;
export function startHeapProfile(sampling: HeapSampling): void;
export function stopHeapProfile(): string;
/** These profiles are written to `file` when the realm or the process ends. */
export function recordCpuProfile(file: Path, sampling: CpuSampling): void;
export function recordHeapProfile(file: Path, sampling: HeapSampling): void;
/** If a signal that ends the process is waiting for those files, writes them and never returns. */
export function endIfSignalled(): void;
export function startGcLog(): ResourceId;
/** Two notes for each collection: before and after. */
export function takeGcLog(log: ResourceId): GcNote[];
