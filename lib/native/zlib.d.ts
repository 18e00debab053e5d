// Generated from src/bindings/zlib.cc by `make declarations`. Do not edit.

import type { Bytes, Pooled } from './common';

export type Session = { readonly brand: unique symbol };
export const enum Format {
  Deflate = 0,
  Gzip = 1,
  DeflateRaw = 2,
  Inflate = 3,
  Gunzip = 4,
  InflateRaw = 5,
  Unzip = 6,
  BrotliEncode = 7,
  BrotliDecode = 8,
  ZstdEncode = 9,
  ZstdDecode = 10,
}
export interface Settings {
  format: Format;
  dictionary?: Bytes;
  rejectTrailing: boolean;
  level: number;
  windowBits: number;
  memLevel: number;
  strategy: number;
  parameters: [number, number | bigint][];
  pledgedSize?: number;
}
/** With `more`, call again with the input that is left. Without, what is left follows the end of the stream. */
export type Progress = [output: ArrayBuffer, consumed: number, more: boolean];
export type Done = (error: Error | null, progress: Progress) => void;
/** Nothing else may use a session while the thread pool has it. */
export function open(settings: Settings): Session;
/** Writes up to `limit` bytes. What was decoded before an error is returned first. */
export function stepSync(session: Session, input: Bytes, flush: number, limit: number): Progress;
export const step: Pooled<[session: Session, input: Bytes, flush: number, limit: number], Progress>;
/** Like stepSync(), but an error comes at once. */
export function wholeSync(session: Session, input: Bytes, flush: number, limit: number): Progress;
export function reset(session: Session): void;
export function tune(session: Session, level: number, strategy: number): void;
export function close(session: Session): void;
/** Like wholeSync(), on a stream of its own. */
export function convertSync(settings: Settings, input: Bytes, flush: number, limit: number): Progress;
export const convert: Pooled<[settings: Settings, input: Bytes, flush: number, limit: number], Progress>;
export function crc32(soFar: number, bytes: Bytes): number;
