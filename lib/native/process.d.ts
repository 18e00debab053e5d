// Generated from src/bindings/process/process.cc by `make declarations`. Do not edit.

import type { AnyFunction, Bytes, Narrowed } from './common';
import type { Path } from './fs';
import type { ResourceId } from './resource';

export function pid(): number;
export function parentPid(): number;
export function workingDirectory(): string;
export function changeDirectory(path: Path): void;
export function fileModeMask(): number;
/** Returns the old mask. */
export function setFileModeMask(mask: number): number;
export function title(): string;
export function setTitle(title: string): void;
/** `environment` has "NAME=value" strings. */
export function replaceProcess(file: Path, args: readonly Path[], environment: readonly Path[]): Narrowed<void, never>;
export function abort(): Narrowed<void, never>;
/** Returns a negative errno if the signal cannot be caught. */
export function watchSignal(signal: number, listener: Narrowed<AnyFunction, () => void>): ResourceId;
/** Returns 0 or a negative errno. */
export function sendSignal(pid: number, signal: number): number;
/** Writes the monotonic clock's seconds and nanoseconds. */
export function readClock(into: Narrowed<Bytes, Uint32Array>): void;
export function uptime(): number;
/** In microseconds. */
export function cpuUsage(threadOnly: boolean): [user: number, system: number];
/** The fields of getrusage(), in order. */
export function resourceUsage(): number[];
export function heapUsage(): [total: number, used: number, external: number, arrayBuffers: number];
export function residentBytes(): number;
export function constrainedMemory(): number;
export function availableMemory(): number;
