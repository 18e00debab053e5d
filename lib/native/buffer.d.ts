// Generated from src/bindings/buffer.cc by `make declarations`. Do not edit.

import type { Bytes, Narrowed } from './common';

export const enum Encoding {
  Utf8 = 0,
  Latin1 = 1,
  Ascii = 2,
  Utf16le = 3,
  Hex = 4,
  Base64 = 5,
  Base64Url = 6,
}
/** Not zeroed. */
export function allocate(size: number): ArrayBuffer;
/** How many bytes to skip for an address that is a multiple of `alignment`, a power of two. */
export function padding(bytes: Bytes, alignment: number): number;
export function byteLength(text: string, encoding: Encoding): number;
/** Returns the count of bytes written. */
export function write(into: Bytes, start: number, end: number, text: string, encoding: Encoding): number;
/** The same, and quicker from optimised code, where it may instead return -1 and do nothing. */
export function tryWrite(into: Bytes, start: number, end: number, text: string, encoding: Encoding): number;
export function decode(bytes: Bytes, start: number, end: number, encoding: Encoding): string;
export function compare(left: Bytes, right: Bytes): Narrowed<number, -1 | 0 | 1>;
export function copy(source: Bytes, start: number, end: number, target: Bytes, targetStart: number): number;
export function fill(bytes: Bytes, start: number, end: number, pattern: Bytes): void;
/** A match lies wholly in the range; a `wide` one begins an even distance from `start`. -1 if there is none. */
export function find(haystack: Bytes, start: number, end: number, needle: Bytes, last: boolean, wide: boolean): number;
export function findByte(haystack: Bytes, start: number, end: number, byte: number, last: boolean): number;
export function swap16(bytes: Bytes): void;
export function swap32(bytes: Bytes): void;
export function swap64(bytes: Bytes): void;
export function isAscii(bytes: Bytes): boolean;
export function isUtf8(bytes: Bytes): boolean;
/** A number says what is wrong with the input. */
export function atob(base64: string): string | number;
/** Undefined if a character is beyond Latin-1. */
export function btoa(latin1: string): string | undefined;
/** The script of each stack frame, the caller's first. */
export function callingScripts(limit: number): string[];
export const BAD_BASE64_LENGTH: number;
export const MAX_STRING_LENGTH: number;
