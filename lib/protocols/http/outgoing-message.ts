// A request or response that is being written: its body, back-pressure and end.

import { Buffer } from '../../core/buffer/buffer';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE, ERR_METHOD_NOT_IMPLEMENTED } from '../../core/errors/common';
import { captureRejectionSymbol } from '../../core/events/emitter';
import { nextTick } from '../../core/loop/ticks';
import { isUint8Array } from '../../core/util/types';
import { getDefaultHighWaterMark } from '../../streams/node/defaults';
import {
  ERR_STREAM_ALREADY_FINISHED,
  ERR_STREAM_CANNOT_PIPE,
  ERR_STREAM_DESTROYED,
  ERR_STREAM_NULL_VALUES,
  ERR_STREAM_WRITE_AFTER_END,
} from '../../streams/node/errors';
import { type FileSlice, kWriteFile } from '../../streams/node/file-sink';
import { ERR_HTTP_BODY_NOT_ALLOWED, ERR_HTTP_CONTENT_LENGTH_MISMATCH, ERR_INVALID_CHAR } from './errors';
import { fieldLines, forEachGiven, type GivenHeaders } from './head';
import { HeaderMethods } from './header-methods';
import { isFieldText, validateHeaderName } from './outgoing-fields';
import {
  addEndCallback,
  attachWire,
  Flag,
  outgoingRare,
  output,
  type Rare,
  type WriteCallback,
  whenDrained,
  whenFlushed,
} from './output';
import { kFields, kFlags, kOwner, kRare, kWire } from './symbols';
import { type Transport, Wire } from './wire';

export interface OutgoingOptions {
  highWaterMark?: number | undefined;
  rejectNonStandardBodyWrites?: boolean | undefined;
}

/** The connection that a message belongs to. */
export interface Owner {
  /** Just before 'finish'. */
  onSent(message: OutgoingMessage): void;
  /** The message has put bytes aside until its turn comes. */
  onBuffered?(): void;
}

type Chunk = string | Uint8Array;

class Members extends HeaderMethods {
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
    return this.finished && ((this[kFlags] & Flag.Sent) !== 0 || this.writableLength === 0);
  }
  get writableLength(): number {
    return this.outputSize + (this[kWire]?.unsent ?? 0);
  }
  get writableHighWaterMark(): number {
    return this[kWire]?.highWaterMark ?? this[kRare]?.highWaterMark ?? getDefaultHighWaterMark(false);
  }
  get writableNeedDrain(): boolean {
    return !this.destroyed && !this.finished && (this[kFlags] & Flag.NeedsDrain) !== 0;
  }
  get writableCorked(): number {
    return this[kRare]?.corks ?? 0;
  }
  get writableObjectMode(): boolean {
    return false;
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

  [kWriteFile](slice: FileSlice, done: () => void): boolean {
    if (this.write !== plainWrite || this.finished || this.destroyed) return false;
    // First, since it may run a script's hooks.
    if (!this._header) this._implicitHeader();
    const wire = this[kWire];
    const isPlain = this.write === plainWrite && !this.finished && this._hasBody && !this.strictContentLength;
    if (!isPlain || !wire?.sendsFiles) return false;
    if (this.chunkedEncoding) wire.sendFile(takeHead(this) + chunkLine(slice.length), slice, '\r\n');
    else wire.sendFile(takeHead(this), slice, '');
    wire.whenSent(call, done);
    return true;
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
  }

  uncork(): void {
    if (this.writableCorked === 0) return;
    outgoingRare(this).corks--;
    this.socket?.uncork();
  }

  setTimeout(milliseconds: number, onTimeout?: () => void): this {
    if (onTimeout) this.on('timeout', onTimeout);
    withSocket(this, (socket) => socket.setTimeout(milliseconds));
    return this;
  }

  destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    outgoingRare(this).error = error;
    withSocket(this, (socket) => socket.destroy(error));
    return this;
  }

  override pipe(): never {
    return this.emit('error', ERR_STREAM_CANNOT_PIPE()) as never;
  }

  [captureRejectionSymbol](error: Error): void {
    this.destroy(error);
  }
}

const plainWrite = Members.prototype.write;

function call(done: () => void): void {
  done();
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

function takeHead(message: Members): string {
  if (message._headerSent || !message._header) return '';
  message._headerSent = true;
  return message._header;
}

function sendRaw(
  message: Members,
  head: string,
  data: Chunk,
  encoding?: BufferEncoding | WriteCallback | null,
  callback?: WriteCallback,
): boolean {
  if (typeof encoding === 'function') output(message, head, data, '', false, encoding);
  else output(message, head, encode(data, encoding), '', false, callback);
  return message.writableLength < message.writableHighWaterMark;
}

function refuseWrite(message: Members, error: Error, callback: WriteCallback | undefined): void {
  const wasDestroyed = message.destroyed;
  nextTick(() => {
    if (typeof callback === 'function') callback(error);
    if (!wasDestroyed && !message._closed) message.emit('error', error);
  });
}

function countStrictly(message: Members, data: Chunk, isLast: boolean): void {
  const declared = message._contentLength;
  if (declared === null || message.chunkedEncoding || !message._hasBody) return;
  const written = outgoingRare(message).bodySize + sizeOf(data);
  if (isLast ? written !== declared : written > declared) throw ERR_HTTP_CONTENT_LENGTH_MISMATCH(written, declared);
  outgoingRare(message).bodySize = written;
}

/** Frames one piece of the body, and sends it behind the head if that has not gone yet. */
function sendBody(message: Members, given: Chunk, isLast: boolean, callback: WriteCallback | undefined): void {
  let data = given;
  if (message.strictContentLength) countStrictly(message, data, isLast);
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
  message: Members,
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
  sendBody(message, encode(chunk, encoding), false, callback);
  if (message.writableLength < message.writableHighWaterMark) return true;
  whenDrained(message);
  return false;
}

function end(
  message: Members,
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
  if (!message._header) {
    message._contentLength = sizeOf(data);
    message._implicitHeader();
  }
  sendBody(message, data, true, undefined);
  if (typeof callback === 'function') addEndCallback(message, callback);
  if (message[kRare] !== undefined) while (message.writableCorked > 0) message.uncork();
  // A script may have corked the socket itself.
  const socket = message[kWire]?.madeSocket;
  for (let corks = socket?.writableCorked ?? 0; corks > 0; corks--) socket?.uncork();
  message.finished = true;
  whenFlushed(message);
}

export type OutgoingMessage = Members;
// Every field is assigned here, so that V8 makes room for it inside the object.
export const OutgoingMessage = callableClass(function OutgoingMessage(this: Members, options?: OutgoingOptions) {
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
  if (options?.highWaterMark !== undefined) outgoingRare(this).highWaterMark = options.highWaterMark;
}, Members);

Object.assign(OutgoingMessage.prototype, { maxRequestsOnConnectionReached: false, strictContentLength: false });
