// Generated from src/bindings/text.cc by `make declarations`. Do not edit.

import type { Bytes, Narrowed } from './common';

export type Decoder = { readonly brand: unique symbol };
/** Undefined if ICU does not know the name. */
export function openDecoder(name: string, fatal: boolean): Decoder | undefined;
/** Undefined if a fatal decoder meets malformed input. */
export function decode(decoder: Decoder, bytes: Bytes, last: boolean): string | undefined;
/** The length of the string in the first `size` bytes. */
export function utf16Length(utf8: Narrowed<Bytes, Uint8Array>, size: number): number;
export function punycodeEncode(codePoints: readonly number[]): string;
export function punycodeDecode(encoded: string): number[];
