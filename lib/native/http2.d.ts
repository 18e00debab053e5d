// Generated from src/bindings/http2/http2.cc by `make declarations`. Do not edit.

import type { Bytes } from './common';
import type { ResourceId } from './resource';

export const enum SessionEvent {
  /** code: the frame's flags. payload: lines of names and values in turn, then `detail` names that are sensitive. */
  Headers = 0,
  Data = 1,
  /** A DATA frame ended the peer's half. */
  End = 2,
  /** The kernel has the last write. */
  Written = 3,
  /** The kernel has an END_STREAM that no write carried. */
  EndWritten = 4,
  WantTrailers = 5,
  /** The response is complete, and the request is not. */
  AnsweredEarly = 6,
  /** code: why. */
  Closed = 7,
  /** As Headers, for the promised stream. */
  PushPromise = 8,
  /** code: why. detail: the type of the frame that was not sent. */
  FrameError = 9,
  /** code: 1 for an acknowledgement. payload: the packed settings, if any. */
  Settings = 10,
  /** code: 1 for an acknowledgement. */
  Ping = 11,
  /** code: why. detail: the last stream. */
  Goaway = 12,
  /** payload: `code` characters of origin, then the value. */
  AltSvc = 13,
  /** payload: one origin a line. */
  Origin = 14,
  /** The session is of no more use. detail: a Status, or 1 for too many invalid frames. */
  Fault = 15,
  /** The peer cancels requests too fast. New streams are refused, and the session should close. */
  TooManyResets = 16,
  /**
   * This and the rest come from whoever carries the session's bytes. payload: bytes for a connection that is not
   * attached.
   */
  Output = 17,
  /** detail: a negative errno. */
  WriteFailed = 18,
  FlushWanted = 19,
}
export type Payload = string | ArrayBuffer | undefined;
export type SessionListener = (event: SessionEvent, stream: number, code: number, detail: number, payload: Payload) => void;
/** One of nghttp2's error codes if it is negative. */
export type Status = number;
/** "NAME\nVALUE\n" for each field, with "\r" before a sensitive name. */
export type Fields = string;
export interface Options {
  isServer: boolean;
  strictFieldWhitespaceValidation: boolean;
  paddingStrategy: number;
  maxSessionMemory: number;
  maxHeaderListPairs: number;
  maxSessionInvalidFrames: number;
  maxSessionRejectedStreams: number;
  maxSettings: number;
  maxReservedRemoteStreams: number;
  maxDeflateDynamicTableSize: number;
  maxSendHeaderBlockLength: number;
  peerMaxConcurrentStreams: number;
  streamResetBurst: number;
  streamResetRate: number;
}
export function create(options: Options, listener: SessionListener): ResourceId;
export function attach(id: ResourceId, stream: ResourceId): void;
export function feed(id: ResourceId, bytes: Bytes): void;
/** Says that the bytes of the last Output event have left. */
export function unblock(id: ResourceId): void;
/** Whether the caller must arrange a flush() for what it has queued. */
export function needsFlush(id: ResourceId): boolean;
export function flush(id: ResourceId): void;
export function takeOutput(id: ResourceId): ArrayBuffer;
/** These two return the new stream, or a Status. */
export function request(id: ResourceId, fields: Fields, end: boolean): number;
export function promise(id: ResourceId, parent: number, fields: Fields): number;
export function respond(id: ResourceId, stream: number, fields: Fields, end: boolean): Status;
export function inform(id: ResourceId, stream: number, fields: Fields): Status;
export function sendTrailers(id: ResourceId, stream: number, fields: Fields): Status;
/** Returns the size as UTF-8. */
export function writeText(id: ResourceId, stream: number, data: string): number;
/** One write at a time: Written or Closed follows. */
export function write(id: ResourceId, stream: number, data: Bytes): void;
/** Returns whether the end goes in a frame of its own, and so EndWritten follows. */
export function finish(id: ResourceId, stream: number, trailers: boolean): boolean;
export function reset(id: ResourceId, stream: number, code: number): void;
export function consume(id: ResourceId, stream: number, size: number): void;
export function settings(id: ResourceId, packed: Bytes): Status;
export function ping(id: ResourceId, payload: Bytes): Status;
export function goaway(id: ResourceId, code: number, lastStream: number, data: Bytes): Status;
export function announceShutdown(id: ResourceId): Status;
export function altsvc(id: ResourceId, stream: number, origin: Bytes, value: Bytes): Status;
export function origins(id: ResourceId, lines: string): Status;
/** Body bytes that wait, for one stream or, with 0, for all. */
export function unsent(id: ResourceId, stream: number): number;
export function setNextStream(id: ResourceId, stream: number): Status;
export function setWindow(id: ResourceId, size: number): Status;
/** In the order of `session.state`. */
export function sessionState(id: ResourceId): number[];
export function streamState(
  id: ResourceId,
  stream: number,
): [state: number, localClose: number, remoteClose: number, window: number];
export function traffic(id: ResourceId): [framesIn: number, framesOut: number, bytesIn: number, bytesOut: number];
export function describeError(status: Status): string;
