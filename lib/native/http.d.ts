// Generated from src/bindings/http/http.cc by `make declarations`. Do not edit.

import type { Bytes, Narrowed } from './common';
import type { ResourceId } from './resource';
import type { WriteStatus } from './stream';

export const enum ReaderEvent {
  /** (HeadFlag bits, target or reason, packed fields, ArrayBuffer of the whole body if that came with it) */
  Head = 0,
  /** (1 if it is the last of a body of known size, ArrayBuffer) */
  Body = 1,
  /**
   * (0, packed trailers). A request with a body always has it. A response has it only if no chunk was known to be the
   * last.
   */
  End = 2,
  /** (bytes parsed, code, reason, ArrayBuffer of the packet) */
  Fault = 3,
}
export const enum HeadFlag {
  /** The major version in the high four bits, the minor in the low four. */
  Version = 255,
  KeepAlive = 256,
  Upgrade = 512,
  HasBody = 1024,
  HasHost = 2048,
  HasExpect = 4096,
  /** It is to get a 503, and the application must not see it. */
  Shed = 8192,
  /** Above these bits is the status, or the method's place in methods(). */
  CodeShift = 16,
}
export const enum Strictness {
  Strict = 0,
  /** Field values may hold control characters other than NUL, CR and LF. */
  Relaxed = 1,
  /** Also bare LF, and framing that two parsers could read differently. */
  Insecure = 2,
}
export const enum SendMode {
  Whole = 0,
  /** The bytes wait for the next write, and the status is 0. */
  More = 1,
  /** `data` is bytes that may change once the call has returned. */
  Borrowed = 2,
}
export type ReaderListener = (event: ReaderEvent, number: number, first: string | ArrayBuffer, second: string, bytes: ArrayBuffer | undefined) => void;
/** `bodiless` is for the responses to a HEAD or CONNECT. The listener runs in the async context of this call. */
export function createReader(
  isRequest: boolean,
  bodiless: boolean,
  maxHeadSize: number,
  strictness: Strictness,
  listener: ReaderListener,
): ResourceId;
/** Sends the stream's bytes to the reader and not to the stream's listener, and starts reading. */
export function attach(reader: ResourceId, stream: ResourceId): void;
export function detach(reader: ResourceId): void;
export function feed(reader: ResourceId, bytes: Bytes): void;
/** Parses what is left, and then the end of the input. */
export function finish(reader: ResourceId): void;
export function setPaused(reader: ResourceId, paused: boolean): void;
/** While the socket is paused an attached stream is not read, but what has arrived is parsed. */
export function setSocketPaused(reader: ResourceId, paused: boolean): void;
export function takeUnread(reader: ResourceId): ArrayBuffer;
/** How long the message under way has taken, in milliseconds, or -1 between messages. */
export function messageAge(reader: ResourceId): number;
export function hasUnread(reader: ResourceId): boolean;
export function inHead(reader: ResourceId): boolean;
/**
 * For serving under load: the application has written the first bytes of a response. `place` counts the unfinished
 * responses that come before it.
 */
export function responseBegun(reader: ResourceId, place: number): void;
/**
 * Writes `data` (a string is UTF-8) between two pieces of framing (Latin-1). A status of 0 may mean that the bytes are
 * held for a run: see confirm() of native/stream.
 */
export function send(
  stream: ResourceId,
  before: string,
  data: string | Uint8Array,
  after: string,
  mode: SendMode,
): WriteStatus;
/** A new native class with no members. */
export function blankClass(): Narrowed<object, new () => object>;
/** A shallow copy, with the same shape. */
export function copyObject(object: object): object;
export function methods(): string[];
/** By the id in a packed field (see http::Head). Id 0 is any other name. */
export function fieldNames(): string[];
