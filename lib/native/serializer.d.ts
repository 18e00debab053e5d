// Generated from src/bindings/v8/serializer.cc by `make declarations`. Do not edit.

import type { Bytes } from './common';

export type Writer = { readonly brand: unique symbol };
export type Reader = { readonly brand: unique symbol };
export function newWriter(): Writer;
export function writeHeader(writer: Writer): void;
export function writeUint32(writer: Writer, value: number): void;
export function writeDouble(writer: Writer, value: number): void;
/** Whether typed arrays and DataViews go to `_writeHostObject`. */
export function askAboutViews(writer: Writer, enabled: boolean): void;
export function transferOut(writer: Writer, id: number, buffer: ArrayBuffer): void;
export function writeUint64(writer: Writer, high: number, low: number): void;
export function writeBytes(writer: Writer, bytes: Bytes): void;
/** Calls `_writeHostObject`, `_getSharedArrayBufferId` and `_getDataCloneError` on `owner`. */
export function writeValue(writer: Writer, owner: object, value: unknown): boolean;
export function release(writer: Writer): ArrayBuffer;
/** Lets go of the values that were written. Not from inside writeValue(). */
export function finishWriting(writer: Writer): void;
export function newReader(input: Bytes): Reader;
export function readHeader(reader: Reader): boolean;
/** Calls `_readHostObject` on `owner`. */
export function readValue(reader: Reader, owner: object): unknown;
export function transferIn(reader: Reader, id: number, buffer: ArrayBufferLike): void;
export function version(reader: Reader): number;
export function readUint32(reader: Reader): number;
export function readUint64(reader: Reader): [high: number, low: number];
export function readDouble(reader: Reader): number;
/** Returns where in the input they start. */
export function skipBytes(reader: Reader, count: number): number;
/** Lets go of the values that were read. Not from inside readValue(). */
export function finishReading(reader: Reader): void;
