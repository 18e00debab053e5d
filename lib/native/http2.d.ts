import type { ResourceId } from './resource';

export const enum SessionEvent {
  /** code: the frame's flags. payload: lines of names and values in turn, then `detail` names that are sensitive. */
  Headers,
  Data,
  /** A DATA frame ended the peer's half. */
  End,
  /** The kernel has the last write. */
  Written,
  /** The kernel has an END_STREAM that no write carried. */
  EndWritten,
  WantTrailers,
  /** The response is complete, and the request is not. */
  AnsweredEarly,
  /** code: why. */
  Closed,
  /** As Headers, for the promised stream. */
  PushPromise,
  /** code: why. detail: the type of the frame that was not sent. */
  FrameError,
  /** code: 1 for an acknowledgement. payload: the packed settings, if any. */
  Settings,
  /** code: 1 for an acknowledgement. */
  Ping,
  /** code: why. detail: the last stream. */
  Goaway,
  /** payload: `code` characters of origin, then the value. */
  AltSvc,
  /** payload: one origin a line. */
  Origin,
  /** The session is of no more use. detail: a Status, or 1 for too many invalid frames. */
  Fault,
  /** The peer cancels requests too fast. New streams are refused, and the session should close. */
  TooManyResets,
  /** payload: bytes for a connection that is not attached. */
  Output,
  /** detail: a negative errno. */
  WriteFailed,
  FlushWanted,
}

export type Payload = string | ArrayBuffer | undefined;
export type SessionListener = (
  event: SessionEvent,
  stream: number,
  code: number,
  detail: number,
  payload: Payload,
) => void;
/** One of nghttp2's error codes if it is negative. */
export type Status = number;
/** "NAME\nVALUE\n" for each field, with "\r" before a sensitive name. */
export type Fields = string;

/** src/bindings/http2/http2.cc lists the options, and all are required. */
export function create(options: Record<string, number | boolean>, listener: SessionListener): ResourceId;
export function attach(id: ResourceId, stream: ResourceId): void;
export function feed(id: ResourceId, bytes: Uint8Array): void;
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
/** One write at a time: Written or Closed follows. */
export function write(id: ResourceId, stream: number, data: Uint8Array): void;
/** Returns the size as UTF-8. */
export function writeText(id: ResourceId, stream: number, data: string): number;
/** Returns whether the end goes in a frame of its own, and so EndWritten follows. */
export function finish(id: ResourceId, stream: number, trailers: boolean): boolean;
export function reset(id: ResourceId, stream: number, code: number): void;
export function consume(id: ResourceId, stream: number, size: number): void;

export function settings(id: ResourceId, packed: Uint8Array): Status;
export function ping(id: ResourceId, payload: ArrayBufferView): Status;
export function goaway(id: ResourceId, code: number, lastStream: number, data: ArrayBufferView): Status;
export function altsvc(id: ResourceId, stream: number, origin: Uint8Array, value: Uint8Array): Status;
export function origins(id: ResourceId, lines: string): Status;
export function setNextStream(id: ResourceId, stream: number): Status;
export function setWindow(id: ResourceId, size: number): Status;

/** Body bytes that wait, for one stream or, with 0, for all. */
export function unsent(id: ResourceId, stream: number): number;
/** In the order of `session.state`. */
export function sessionState(id: ResourceId): number[];
export function streamState(
  id: ResourceId,
  stream: number,
): [state: number, localClose: number, remoteClose: number, window: number];
export function traffic(id: ResourceId): [framesIn: number, framesOut: number, bytesIn: number, bytesOut: number];
export function describeError(status: Status): string;
