// A received request or response. Most requests have no body and are never read, so the stream's state,
// the headers and the socket are each made on first use.

import { callableClass } from '../../core/classes/callable';
import { lazy } from '../../core/library/lazy';
import { nextTick } from '../../core/loop/ticks';
import { copyObject } from '../../native/http';
import { Readable } from '../../streams/node/readable';
import { ReadableState } from '../../streams/node/readable-state';
import type { Connection } from './connection';
import { groupByName, type Headers, mergeField, unpackMerged, unpackRaw } from './incoming-fields';
import { kFields, kHeaders, kRare, kState, kWire } from './symbols';
import { type Transport, Wire } from './wire';

const web = lazy(() => require(import('../../core/events/abort')));

/** What few messages need. */
interface Rare {
  rawHeaders?: string[];
  headersDistinct?: Record<string, string[]>;
  packedTrailers?: string;
  rawTrailers?: string[];
  trailers?: Headers;
  trailersDistinct?: Record<string, string[]>;
  aborter?: { abort(): void; signal: unknown };
  /** The connection was lost before the exchange was over. */
  isLost?: boolean;
  /** Set when a script replaces `socket`. */
  socket?: { value: Transport | null | undefined };
}

export function rareOf(message: IncomingMessage): Rare {
  message[kRare] ??= {};
  return message[kRare];
}

class IncomingMessageMembers extends Readable {
  declare [kState]: ReadableState | undefined;
  declare [kWire]: Connection | undefined;
  /** Packed, as the parser gave them. */
  declare [kFields]: string;
  declare [kHeaders]: Headers | undefined;
  declare [kRare]: Rare | undefined;
  declare httpVersionMajor: number | null;
  declare httpVersionMinor: number | null;
  declare httpVersion: string | null;
  declare complete: boolean;
  declare aborted: boolean;
  declare upgrade: boolean | null;
  declare url: string;
  declare method: string | null;
  declare statusCode: number | null;
  declare statusMessage: string | null;
  declare joinDuplicateHeaders: boolean;
  declare _consuming: boolean;
  declare _dumped: boolean;
  declare req?: unknown;

  get socket(): Transport | null | undefined {
    const replaced = this[kRare]?.socket;
    return replaced === undefined ? this[kWire]?.socket : replaced.value;
  }
  set socket(value) {
    rareOf(this).socket = { value };
  }

  get connection() {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }

  get client() {
    return this[kWire]?.socket ?? this.socket;
  }
  set client(value) {
    Object.defineProperty(this, 'client', { value, writable: true, enumerable: true, configurable: true });
  }

  get headers(): Headers {
    this[kHeaders] ??= unpackMerged(this[kFields] ?? '', this.joinDuplicateHeaders);
    return this[kHeaders];
  }
  set headers(headers) {
    this[kHeaders] = headers;
  }

  get rawHeaders(): string[] {
    const rare = rareOf(this);
    rare.rawHeaders ??= unpackRaw(this[kFields] ?? '');
    return rare.rawHeaders;
  }
  set rawHeaders(raw) {
    rareOf(this).rawHeaders = raw;
  }

  get headersDistinct(): Record<string, string[]> {
    const rare = rareOf(this);
    rare.headersDistinct ??= groupByName(this.rawHeaders);
    return rare.headersDistinct;
  }
  set headersDistinct(headers) {
    rareOf(this).headersDistinct = headers;
  }

  // Trailers are remembered only once they have come.
  get rawTrailers(): string[] {
    const rare = rareOf(this);
    if (rare.packedTrailers !== undefined) rare.rawTrailers ??= unpackRaw(rare.packedTrailers);
    return rare.rawTrailers ?? [];
  }
  set rawTrailers(raw) {
    rareOf(this).rawTrailers = raw;
  }

  get trailers(): Headers {
    const rare = rareOf(this);
    if (this.complete) rare.trailers ??= unpackMerged(rare.packedTrailers ?? '', this.joinDuplicateHeaders);
    return rare.trailers ?? {};
  }
  set trailers(trailers) {
    rareOf(this).trailers = trailers;
  }

  get trailersDistinct(): Record<string, string[]> {
    return this[kRare]?.trailersDistinct ?? groupByName(this.rawTrailers);
  }
  set trailersDistinct(trailers) {
    rareOf(this).trailersDistinct = trailers;
  }

  /** Aborted if the connection is lost before the exchange is over. */
  get signal(): unknown {
    const rare = rareOf(this);
    rare.aborter ??= new (web().AbortController)();
    if (rare.isLost) rare.aborter.abort();
    return rare.aborter.signal;
  }
  set signal(value) {
    Object.defineProperty(this, 'signal', { value, writable: true, enumerable: true, configurable: true });
  }

  setTimeout(milliseconds: number, onTimeout?: () => void): this {
    if (onTimeout) this.on('timeout', onTimeout);
    this.socket?.setTimeout(milliseconds);
    return this;
  }

  // _read() comes a tick later, or never for a body that is all here, and the response may finish first.
  override resume(): this {
    startConsuming(this);
    return super.resume();
  }

  override _read(): void {
    startConsuming(this);
    this[kWire]?.readMore(this);
  }

  override _destroy(error: Error | null, done: (error?: Error | null) => void): void {
    // Only a listener makes this an error: servers that have none must outlive their clients.
    const finish = () => done(this.listenerCount('error') > 0 ? error : null);
    if (this.complete && this.readableEnded) {
      nextTick(finish);
      return;
    }
    this.aborted = true;
    this.emit('aborted');
    abortSignalOf(this);
    const { socket } = this;
    if (socket && !socket.destroyed) {
      socket.destroy(error ?? undefined);
      socket.once('close', () => nextTick(finish));
    } else {
      nextTick(finish);
    }
  }

  /** Throws the rest of the body away. */
  _dump(): void {
    if (this._dumped) return;
    if (!isUntouched(this)) this.removeAllListeners('data').resume();
    this._dumped = true;
  }

  _addHeaderLine(name: string, value: string, headers: Headers): void {
    mergeField(headers, name.toLowerCase(), value, this.joinDuplicateHeaders);
  }
}

function startConsuming(message: IncomingMessageMembers): void {
  if (!message._consuming) message._readableState.readingMore = false;
  message._consuming = true;
}

Object.defineProperty(IncomingMessageMembers.prototype, '_readableState', {
  configurable: true,
  get(this: IncomingMessageMembers) {
    return this[kState] ?? makeState(this);
  },
  set(this: IncomingMessageMembers, state: ReadableState) {
    this[kState] = state;
  },
});

// Brings a new state to where it would be had it been there all along.
function makeState(message: IncomingMessageMembers): ReadableState | undefined {
  // Object.create(request) shares the state of the request.
  if (!Object.hasOwn(message, kState))
    return kState in message ? Object.getPrototypeOf(message)._readableState : undefined;
  const wire = message[kWire];
  const highWaterMark = wire?.madeSocket === undefined ? wire?.highWaterMark : wire.madeSocket.readableHighWaterMark;
  const state = new ReadableState({ highWaterMark }, message, false);
  message[kState] = state;
  // No reading ahead, so that the first _read() means that a script wants the body.
  state.readingMore = true;
  // A script that makes a message itself may call it complete and push the body later.
  if (wire === undefined || !message.complete) return state;
  state.ended = true;
  if (message._dumped) Object.assign(state, { endEmitted: true, destroyed: true, closed: true, closeEmitted: true });
  return state;
}

/** It has no body left to read, and no script has listened to it or asked for its state. */
export function isUntouched(message: IncomingMessage): boolean {
  return message[kState] === undefined && message.complete && message._eventsCount === 0;
}

export function completeMessage(message: IncomingMessage): void {
  message.complete = true;
  if (message[kState] !== undefined) message.push(null);
}

export function abortSignalOf(message: IncomingMessage): void {
  const rare = rareOf(message);
  rare.isLost = true;
  rare.aborter?.abort();
}

export type IncomingMessage = IncomingMessageMembers;
export const IncomingMessage = callableClass(function IncomingMessage(
  this: IncomingMessageMembers,
  source?: Connection | Transport,
) {
  this._events = undefined;
  this._eventsCount = 0;
  this[kState] = undefined;
  this[kWire] = source instanceof Wire ? source : undefined;
  this[kFields] = '';
  this[kHeaders] = undefined;
  this[kRare] = source instanceof Wire ? undefined : { socket: { value: source } };
  this.httpVersionMajor = null;
  this.httpVersionMinor = null;
  this.httpVersion = null;
  this.complete = false;
  this.aborted = false;
  this.upgrade = null;
  this.url = '';
  this.method = null;
  this.statusCode = null;
  this.statusMessage = null;
  this._consuming = false;
  this._dumped = false;
}, IncomingMessageMembers);

IncomingMessage.prototype.joinDuplicateHeaders = false;

/** Lists the members that are made on first use among a message's own, so that `{ ...message }` has them. */
export function listLazyMembers<Message extends object>(message: Message): Message {
  for (const key of ['socket', 'rawHeaders', 'client']) {
    const { get, set } = Object.getOwnPropertyDescriptor(IncomingMessageMembers.prototype, key) as PropertyDescriptor;
    Object.defineProperty(message, key, { get, set, enumerable: true, configurable: true });
  }
  return message;
}

const blank = lazy(() => Object.assign(listLazyMembers(new IncomingMessage()), { [kRare]: undefined }));

/** A message that a connection is to fill in. Copying a blank is far quicker than defining accessors. */
export const ReceivedMessage = function ReceivedMessage(source: Connection): IncomingMessage {
  const message = copyObject(blank()) as IncomingMessage;
  message[kWire] = source;
  return message;
} as unknown as typeof IncomingMessage;
