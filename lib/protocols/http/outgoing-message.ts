// A request or response that is being written: its fields, body, back-pressure and end.

import { Buffer } from '../../core/buffer/buffer';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE, ERR_METHOD_NOT_IMPLEMENTED } from '../../core/errors/common';
import { checkString } from '../../core/errors/validate';
import { captureRejectionSymbol } from '../../core/events/emitter';
import { nextTick } from '../../core/loop/ticks';
import { serving } from '../../core/process/serving';
import { isUint8Array } from '../../core/util/types';
import { SendMode } from '../../native/http';
import * as sockets from '../../native/socket';
import { descriptor, sendHeld } from '../../native/stream';
import { getDefaultHighWaterMark } from '../../streams/node/defaults';
import {
  ERR_STREAM_ALREADY_FINISHED,
  ERR_STREAM_CANNOT_PIPE,
  ERR_STREAM_DESTROYED,
  ERR_STREAM_NULL_VALUES,
  ERR_STREAM_WRITE_AFTER_END,
} from '../../streams/node/errors';
import { kTakesBorrowed, kWriteBorrowed } from '../../streams/node/file-sink';
import { Stream } from '../../streams/node/legacy';
import {
  ERR_HTTP_BODY_NOT_ALLOWED,
  ERR_HTTP_CONTENT_LENGTH_MISMATCH,
  ERR_HTTP_HEADERS_SENT,
  ERR_INVALID_CHAR,
} from './errors';
import { fieldLines, forEachGiven, type GivenHeaders } from './head';
import {
  type Field,
  FieldList,
  type FieldValue,
  fieldKey,
  fieldName,
  isFieldText,
  Role,
  roleOf,
  validateHeaderName,
} from './outgoing-fields';
import {
  addEndCallback,
  attachWire,
  Flag,
  outgoingRare,
  output,
  type Rare,
  unsentOf,
  type WriteCallback,
  whenDrained,
  whenFlushed,
} from './output';
import { kFields, kFlags, kOwner, kRare, kWire } from './symbols';
import { nativeStreamOf, type Transport, Wire } from './wire';

export interface OutgoingOptions {
  highWaterMark?: number | undefined;
  rejectNonStandardBodyWrites?: boolean | undefined;
}

/** The connection that a message belongs to. */
export interface Owner {
  /** Its first bytes are about to be written. Only under a flag for serving under load. */
  onBegun?(message: OutgoingMessage): void;
  /** Just before 'finish'. */
  onSent(message: OutgoingMessage): void;
}

type Chunk = string | Uint8Array;

const kBodySize = Symbol('kBodySize');

function findField(message: OutgoingMessageMembers, name: unknown): Field | undefined {
  checkString(name, 'name');
  return message[kFields]?.find(fieldKey(name));
}

const FRAMING = Role.Connection | Role.ContentLength | Role.TransferEncoding;

class OutgoingMessageMembers extends Stream {
  declare [kFields]: FieldList | undefined;
  /** The Role of each field that was removed, and so is not added by default; and Flag bits. */
  declare [kFlags]: number;
  /** The text of the head, once it is fixed. */
  declare _header: string | null;
  declare sendDate: boolean;
  declare [kWire]: Wire | undefined;
  declare [kOwner]: Owner | undefined;
  declare [kRare]: Rare | undefined;
  declare writable: boolean;
  declare destroyed: boolean;
  declare finished: boolean;
  declare chunkedEncoding: boolean;
  declare shouldKeepAlive: boolean;
  declare useChunkedEncodingByDefault: boolean;
  declare maxRequestsOnConnectionReached: boolean;
  declare strictContentLength: boolean;
  /** The connection ends after this message. */
  declare _last: boolean;
  declare _hasBody: boolean;
  declare _headerSent: boolean;
  declare _closed: boolean;
  declare _contentLength: number | null;
  /** How many bytes of the body have been written, if it has a declared length and comes in pieces. */
  declare [kBodySize]: number;
  declare statusCode?: number;
  declare agent?: unknown;

  get socket(): Transport | null {
    return this[kWire]?.socket ?? null;
  }
  set socket(socket) {
    if (socket === (this[kWire]?.madeSocket ?? null) && socket) return;
    if (socket) attachWire(this, new Wire(socket));
    else this[kWire] = undefined;
  }

  get connection() {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }

  get errored(): Error | null | undefined {
    return this.destroyed && !this._closed ? this[kRare]?.error : (this[kRare]?.error ?? null);
  }
  get closed(): boolean {
    return this._closed;
  }
  get outputSize(): number {
    return this[kRare]?.backlogSize ?? 0;
  }
  get writableEnded(): boolean {
    return this.finished;
  }
  get writableFinished(): boolean {
    if (!this.finished) return false;
    sendHeld();
    return (this[kFlags] & Flag.Sent) !== 0;
  }
  get writableLength(): number {
    const wire = this[kWire];
    wire?.confirm();
    return unsentOf(this) || (wire === undefined || this[kFlags] & Flag.Sent ? 0 : wire.unconfirmed(this.finished));
  }
  get writableHighWaterMark(): number {
    return this[kWire]?.highWaterMark ?? this[kRare]?.highWaterMark ?? getDefaultHighWaterMark(false);
  }
  get writableNeedDrain(): boolean {
    return !this.destroyed && !this.finished && (this[kFlags] & Flag.NeedsDrain) !== 0;
  }
  get writableCorked(): number {
    // A write corks the message for the rest of its tick.
    const isReleased = this.finished || (this.destroyed && this.chunkedEncoding);
    return (this[kRare]?.corks ?? 0) + (this[kWire]?.isCorked && !isReleased ? 1 : 0);
  }
  get writableObjectMode(): boolean {
    return false;
  }

  get headersSent(): boolean {
    return Boolean(this._header);
  }

  setHeader(name: string, value: FieldValue): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('set');
    const field = fieldName(name);
    field.line(value);
    this[kFields] ??= new FieldList();
    this[kFields].set(field, value);
    return this;
  }

  appendHeader(name: string, value: FieldValue): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('append');
    fieldName(name).line(value);
    const field = findField(this, name);
    if (field === undefined) return this.setHeader(name, value);
    // The first list is copied, since the script may give the same one to every response.
    if (field.appended !== field.value) field.value = field.appended = [field.value].flat();
    for (const each of [value].flat()) field.appended?.push(each);
    return this;
  }

  /** From a Map or a Headers. */
  setHeaders(headers: Map<string, FieldValue>): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw ERR_INVALID_ARG_TYPE('headers', ['Headers', 'Map'], headers);
    }
    // A Headers yields each cookie by itself.
    const cookies: FieldValue[] = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  }

  getHeader(name: string): FieldValue | undefined {
    return findField(this, name)?.value;
  }

  hasHeader(name: string): boolean {
    return findField(this, name) !== undefined;
  }

  getHeaderNames(): string[] {
    return this[kFields]?.fields.map(({ name }) => name.key) ?? [];
  }

  getRawHeaderNames(): string[] {
    return this[kFields]?.fields.map(({ name }) => name.text) ?? [];
  }

  getHeaders(): Record<string, FieldValue> {
    const headers: Record<string, FieldValue> = {};
    Object.setPrototypeOf(headers, null); // Object.create(null) would start as a hash table.
    for (const { name, value } of this[kFields]?.fields ?? []) headers[name.key] = value;
    return headers;
  }

  removeHeader(name: string): void {
    checkString(name, 'name');
    if (this._header) throw ERR_HTTP_HEADERS_SENT('remove');
    const key = fieldKey(name);
    const role = roleOf(key);
    if (role === Role.Date) this.sendDate = false;
    this[kFlags] |= role & FRAMING;
    this[kFields]?.remove(key);
  }

  _implicitHeader(): void {
    throw ERR_METHOD_NOT_IMPLEMENTED('_implicitHeader()');
  }

  flushHeaders(): void {
    if (!this._header) this._implicitHeader();
    this._send('');
  }

  /** Sends bytes with no framing, after the head if that has not gone yet. */
  _send(data: Chunk, encoding?: BufferEncoding | WriteCallback | null, callback?: WriteCallback): boolean {
    return sendRaw(this, takeHead(this), data, encoding, callback);
  }

  /** The same, ahead of the head. Packages send informational responses with it. */
  _writeRaw(data: Chunk, encoding?: BufferEncoding | WriteCallback | null, callback?: WriteCallback): boolean {
    return sendRaw(this, '', data, encoding, callback);
  }

  write(chunk: Chunk, encoding?: BufferEncoding | WriteCallback | null, callback?: WriteCallback): boolean {
    if (typeof encoding === 'function') return write(this, chunk, undefined, encoding);
    return write(this, chunk, encoding, callback);
  }

  end(
    chunk?: Chunk | WriteCallback | null,
    encoding?: BufferEncoding | WriteCallback | null,
    callback?: WriteCallback,
  ): this {
    if (typeof chunk === 'function') end(this, '', undefined, chunk);
    else if (typeof encoding === 'function') end(this, chunk || '', undefined, encoding);
    else end(this, chunk || '', encoding, callback);
    return this;
  }

  [kTakesBorrowed](): boolean {
    const isOpen = !this.finished && !this.destroyed && this._hasBody;
    return isOpen && this.write === plainWrite && this[kWire]?.sendsDirectly === true;
  }

  [kWriteBorrowed](bytes: Uint8Array, done: () => void): void {
    try {
      // First, since it may run a script's hooks, and those may change anything.
      if (!this._header) this._implicitHeader();
      if (this[kTakesBorrowed]()) sendBorrowed(this, bytes);
      else this.write(Buffer.from(bytes));
    } catch (error) {
      this.destroy(error as Error);
    }
    if (this[kWire]) this[kWire].whenWritten(call, done);
    else nextTick(done);
  }

  addTrailers(trailers: GivenHeaders): void {
    if (typeof trailers !== 'object' || trailers === null) throw ERR_INVALID_ARG_TYPE('headers', 'Object', trailers);
    forEachGiven(trailers, (name, value) => {
      validateHeaderName(name, 'Trailer name');
      if (!isFieldText(value)) throw ERR_INVALID_CHAR('trailer content', name);
    });
    outgoingRare(this).trailers = fieldLines(trailers, this[kRare]?.uniqueHeaders);
  }

  cork(): void {
    outgoingRare(this).corks++;
    this.socket?.cork();
    // end() has taken the cork of this tick's write, so the tick takes this one.
    if (this.finished && this[kWire]?.hasCorkedInTick) nextTick(() => this.uncork());
  }

  uncork(): void {
    if (this[kRare]?.corks) {
      this[kRare].corks--;
      this.socket?.uncork();
    } else if (this[kWire]) {
      Wire.uncork(this[kWire]);
    }
  }

  setTimeout(milliseconds: number, onTimeout?: () => void): this {
    if (onTimeout) this.on('timeout', onTimeout);
    withSocket(this, (socket) => socket.setTimeout(milliseconds));
    return this;
  }

  destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    const rare = outgoingRare(this);
    rare.error = error;
    // The corks go with the chunks that they held.
    if (this.chunkedEncoding && this[kWire]?.unsent) rare.corks = 0;
    withSocket(this, (socket) => {
      // Nothing but a reset tells the peer that such a body is not whole.
      if (endsByClosing(this)) resetOnClose(socket);
      socket.destroy(error);
    });
    return this;
  }

  override pipe(): never {
    return this.emit('error', ERR_STREAM_CANNOT_PIPE()) as never;
  }

  [captureRejectionSymbol](error: Error): void {
    this.destroy(error);
  }
}

const plainWrite = OutgoingMessageMembers.prototype.write;

function call(done: () => void): void {
  done();
}

function endsByClosing(message: OutgoingMessageMembers): boolean {
  const hasFraming = message.chunkedEncoding || message._contentLength !== null || !message._hasBody;
  return message._headerSent && !message.finished && !hasFraming;
}

function resetOnClose(socket: Transport): void {
  const stream = nativeStreamOf(socket);
  if (stream !== 0) sockets.resetOnClose(descriptor(stream));
}

/** Calls `use` with the message's socket, now or when it gets one. */
export function withSocket(message: OutgoingMessage, use: (socket: Transport) => void): void {
  const { socket } = message;
  if (socket) use(socket);
  else message.once('socket', use);
}

function checkChunk(chunk: unknown): void {
  if (typeof chunk === 'string' || isUint8Array(chunk)) return;
  throw chunk === null
    ? ERR_STREAM_NULL_VALUES()
    : ERR_INVALID_ARG_TYPE('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

// From here on a string is UTF-8.
function encode(chunk: Chunk, encoding: BufferEncoding | null | undefined): Chunk {
  const isPlain = !encoding || encoding === 'utf8' || encoding === 'utf-8' || typeof chunk !== 'string';
  return isPlain ? chunk : Buffer.from(chunk, encoding);
}

function sizeOf(data: Chunk): number {
  return typeof data === 'string' ? Buffer.byteLength(data) : data.length;
}

function chunkLine(size: number): string {
  return `${size.toString(16)}\r\n`;
}

function takeHead(message: OutgoingMessageMembers): string {
  if (message._headerSent || !message._header) return '';
  message._headerSent = true;
  if (serving.active) message[kOwner]?.onBegun?.(message);
  return message._header;
}

function sendRaw(
  message: OutgoingMessageMembers,
  head: string,
  data: Chunk,
  encoding?: BufferEncoding | WriteCallback | null,
  callback?: WriteCallback,
): boolean {
  if (typeof encoding === 'function') output(message, head, data, '', false, encoding);
  else output(message, head, encode(data, encoding), '', false, callback);
  return unsentOf(message) < message.writableHighWaterMark;
}

function refuseWrite(message: OutgoingMessageMembers, error: Error, callback: WriteCallback | undefined): void {
  if (message[kWire]?.isSecure) message[kFlags] |= Flag.OwesError;
  nextTick(() => {
    message[kFlags] &= ~Flag.OwesError;
    if (typeof callback === 'function') callback(error);
    if (!message.destroyed) message.emit('error', error);
  });
}

function countBody(message: OutgoingMessageMembers, data: Chunk, isLast: boolean): void {
  const declared = message._contentLength;
  if (declared === null || message.chunkedEncoding || !message._hasBody) return;
  const written = message[kBodySize] + sizeOf(data);
  const isShort = isLast && written < declared;
  if (message.strictContentLength && (isShort || written > declared))
    throw ERR_HTTP_CONTENT_LENGTH_MISMATCH(written, declared);
  message[kBodySize] = written;
  // Or the peer would take the start of the next message for the rest of this one.
  if (isShort) message._last = true;
}

function sendBorrowed(message: OutgoingMessageMembers, bytes: Uint8Array): void {
  countBody(message, bytes, false);
  const head = takeHead(message);
  if (message.chunkedEncoding) message[kWire]?.send(head + chunkLine(bytes.length), bytes, '\r\n', SendMode.Borrowed);
  else message[kWire]?.send(head, bytes, '', SendMode.Borrowed);
}

/** Frames one piece of the body, and sends it behind the head if that has not gone yet. */
function sendBody(
  message: OutgoingMessageMembers,
  given: Chunk,
  isLast: boolean,
  callback: WriteCallback | undefined,
): void {
  let data = given;
  if (!isLast || message[kBodySize] > 0 || message.strictContentLength) countBody(message, data, isLast);
  if (!message._hasBody) {
    if (data.length > 0 && message[kFlags] & Flag.RejectsBody) throw ERR_HTTP_BODY_NOT_ALLOWED();
    data = '';
  }
  let before = takeHead(message);
  let after = '';
  if (message.chunkedEncoding && message._hasBody) {
    if (data.length > 0) {
      before += chunkLine(sizeOf(data));
      after = '\r\n';
    }
    if (isLast) after += `0\r\n${message[kRare]?.trailers ?? ''}\r\n`;
  }
  output(message, before, data, after, !isLast, callback);
}

function write(
  message: OutgoingMessageMembers,
  chunk: Chunk,
  encoding: BufferEncoding | null | undefined,
  callback?: WriteCallback,
): boolean {
  checkChunk(chunk);
  if (message.finished || message.destroyed) {
    refuseWrite(message, message.finished ? ERR_STREAM_WRITE_AFTER_END() : ERR_STREAM_DESTROYED('write'), callback);
    return false;
  }
  if (!message._header) message._implicitHeader();
  if (!message._hasBody && !(message[kFlags] & Flag.RejectsBody)) {
    if (typeof callback === 'function') nextTick(callback, null);
    return true;
  }
  sendBody(message, encode(chunk, encoding), false, callback);
  if (message[kWire]?.madeSocket?.destroyed)
    return message.chunkedEncoding && chunk.length < message.writableHighWaterMark;
  if (unsentOf(message) < message.writableHighWaterMark) return true;
  whenDrained(message);
  return false;
}

function removeCorks(message: OutgoingMessage): void {
  for (let corks = message[kRare]?.corks ?? 0; corks > 0; corks--) message.uncork();
  // A script may have corked the socket itself.
  const socket = message[kWire]?.madeSocket;
  for (let corks = socket?.writableCorked ?? 0; corks > 0; corks--) socket?.uncork();
}

function end(
  message: OutgoingMessageMembers,
  chunk: Chunk,
  encoding: BufferEncoding | null | undefined,
  callback?: WriteCallback,
): void {
  if (message.finished) {
    if (chunk !== '') refuseWrite(message, ERR_STREAM_WRITE_AFTER_END(), callback);
    else if (typeof callback !== 'function') return;
    else if (message.writableFinished) callback(ERR_STREAM_ALREADY_FINISHED('end'));
    else addEndCallback(message, callback);
    return;
  }
  checkChunk(chunk);
  const data = encode(chunk, encoding);
  if (!message._header && !(message.destroyed && data.length > 0)) {
    message._contentLength = sizeOf(data);
    message._implicitHeader();
  }
  if (message.destroyed && (data.length > 0 || !message._headerSent || message.chunkedEncoding)) {
    removeCorks(message);
    message.finished = true;
    refuseWrite(message, message[kRare]?.error ?? ERR_STREAM_DESTROYED('end'), callback);
    return;
  }
  sendBody(message, data, true, undefined);
  if (typeof callback === 'function') addEndCallback(message, callback);
  removeCorks(message);
  message.finished = true;
  whenFlushed(message);
}

export type OutgoingMessage = OutgoingMessageMembers;
// Every field is assigned here, so that V8 makes room for it inside the object.
export const OutgoingMessage = callableClass(function OutgoingMessage(
  this: OutgoingMessageMembers,
  options?: OutgoingOptions,
) {
  this._events = undefined;
  this._eventsCount = 0;
  this[kWire] = undefined;
  this[kOwner] = undefined;
  this[kFields] = undefined;
  this[kRare] = undefined;
  this[kFlags] = options?.rejectNonStandardBodyWrites ? Flag.RejectsBody : 0;
  this.writable = true;
  this.destroyed = false;
  this.finished = false;
  this.chunkedEncoding = false;
  this.shouldKeepAlive = true;
  this.useChunkedEncodingByDefault = true;
  this.sendDate = false;
  this._last = false;
  this._hasBody = true;
  this._header = null;
  this._headerSent = false;
  this._closed = false;
  this._contentLength = null;
  this[kBodySize] = 0;
  if (options?.highWaterMark !== undefined) outgoingRare(this).highWaterMark = options.highWaterMark;
}, OutgoingMessageMembers);

Object.assign(OutgoingMessage.prototype, { maxRequestsOnConnectionReached: false, strictContentLength: false });
