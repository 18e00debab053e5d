// Generated from src/bindings/url.cc by `make declarations`. Do not edit.

import type { Bytes, Narrowed } from './common';

export const enum Part {
  Protocol = 0,
  Username = 1,
  Password = 2,
  Host = 3,
  Hostname = 4,
  Port = 5,
  Pathname = 6,
  Search = 7,
  Hash = 8,
}
export const enum PercentSet {
  /** application/x-www-form-urlencoded, where a space becomes "+". */
  Form = 0,
  FilePath = 1,
}
/** These three return the href, or undefined if there is no such URL, and fill `offsets` with ada_url_components. */
export function parse(offsets: Narrowed<Bytes, Int32Array>, input: string): string | undefined;
export function resolve(offsets: Narrowed<Bytes, Int32Array>, input: string, base: string): string | undefined;
export function setPart(
  offsets: Narrowed<Bytes, Int32Array>,
  href: string,
  part: Part,
  value: string,
): string | undefined;
export function percentEncode(text: string, set: PercentSet): string;
/** Malformed UTF-8 becomes U+FFFD. */
export function percentDecode(text: string, plusIsSpace: boolean): string;
export function percentDecodeBytes(text: string, plusIsSpace: boolean): ArrayBuffer;
/** Both give '' for a domain that is not valid. */
export function domainToHost(domain: string): string;
export function idnaToAscii(domain: string): string;
export function idnaToUnicode(domain: string): string;
