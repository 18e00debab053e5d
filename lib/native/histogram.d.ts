// Generated from src/bindings/performance/histogram.cc by `make declarations`. Do not edit.

import type { ResourceId } from './resource';

export type Counts = { readonly brand: unique symbol };
export function create(lowest: number | bigint, highest: number | bigint, figures: number): Counts;
/** With an `interval` above 0, also records the samples that a stall of `value` kept from being taken. */
export function record(counts: Counts, value: number | bigint, interval: number | bigint): void;
export function add(counts: Counts, other: Counts): void;
export function reset(counts: Counts): void;
export function count(counts: Counts): bigint;
export function exceeds(counts: Counts): bigint;
export function min(counts: Counts): bigint;
export function max(counts: Counts): bigint;
export function mean(counts: Counts): number;
export function stddev(counts: Counts): number;
/** NaN unless the values differ. */
export function standardizedMoment(counts: Counts, order: number): number;
export function percentile(counts: Counts, percent: number): bigint;
export function percentiles(counts: Counts): [percent: number, value: bigint][];
/** Records the nanoseconds between the runs of a timer, which does not keep the process running. */
export function watchDelay(counts: Counts, periodMs: number): ResourceId;
