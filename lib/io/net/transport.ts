// The stream half of a Socket: reading, writing, the idle timeout and closing.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { errnoError, errorNumber } from '../../core/errors/system';
import { checkFunction } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { afterImmediates } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import { setTimeout, type Timeout } from '../../core/loop/timers';
import { setOwner } from '../../core/process/handles';
import * as native from '../../native/stream';
import { StreamEvent, type WriteStatus } from '../../native/stream';
import { Duplex, initDuplex } from '../../streams/node/duplex';
import type { BufferedWrite } from '../../streams/node/types';
import type { Attachments } from './descriptors';
import { ERR_SOCKET_CLOSED, ERR_SOCKET_CLOSED_BEFORE_CONNECTION } from './errors';
import { BufferReader, type OnReadOptions } from './onread';
import type { StreamHandle } from './stream-handle';
import { kOnDrain, kStopReading, kTouch } from './symbols';
import { checkedTimeout } from './timeout';

type Done = (error?: Error | null) => void;
type Listener = Parameters<Duplex['on']>[1];
type Chunk = string | Uint8Array;
interface Piece {
  chunk: Chunk;
  encoding: BufferEncoding;
}

export interface TransportOptions {
  allowHalfOpen?: boolean;
  readable?: boolean;
  writable?: boolean;
  highWaterMark?: number;
  onread?: OnReadOptions;
}

/** What only some sockets need. */
class Extras {
  reader: BufferReader | undefined;
  attachments: Attachments | undefined;
  wantsDescriptors = false;
  /** Bytes of the write that waits for the connection. */
  deferred = 0;
  /** How much was unsent when the idle timer last looked. */
  queued = 0;
  /** The counts of a handle that has closed. */
  bytesRead = 0;
  bytesWritten = 0;
}

const descriptors = lazy(() => require(import('./descriptors')));

const kExtras = Symbol('extras');
const kWriteDone = Symbol('writeDone');
const kIdleTimer = Symbol('idleTimer');
const kPeerEnded = Symbol('peerEnded');
export const kOnConnect = Symbol('onConnect');

export abstract class TransportMembers extends Duplex {
  declare _handle: StreamHandle | null;
  declare connecting: boolean;
  declare _host?: string;
  declare timeout: number | undefined;
  declare [kExtras]: Extras | undefined;
  declare [kWriteDone]: Done | undefined;
  declare [kIdleTimer]: Timeout | undefined;
  declare [kPeerEnded]: boolean;
  declare [kOnDrain]?: () => void;
  abstract [kOnConnect](status: number): void;

  get bytesRead(): number {
    return this._handle?.id ? native.bytesRead(this._handle.id) : (this[kExtras]?.bytesRead ?? 0);
  }

  get bytesWritten(): number | undefined {
    if (this._handle === undefined) return undefined;
    const extras = this[kExtras];
    const sent = this._handle?.id ? native.bytesWritten(this._handle.id) : (extras?.bytesWritten ?? 0);
    return sent + (extras?.deferred ?? 0) + byteCount((this as { writableBuffer?: Piece[] }).writableBuffer ?? []);
  }

  get bufferSize(): number | undefined {
    return this._handle ? this.writableLength : undefined;
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (this.destroyed) return this;
    const delay = checkedTimeout(milliseconds, 'msecs');
    if (callback !== undefined) checkFunction(callback, 'callback');
    this.timeout = milliseconds;
    this[kIdleTimer]?.close();
    this[kIdleTimer] = milliseconds === 0 ? undefined : setTimeout(onIdle, delay, this).unref();
    if (callback && milliseconds === 0) this.removeListener('timeout', callback);
    else if (callback) this.once('timeout', callback);
    return this;
  }

  [kTouch](): void {
    this[kIdleTimer]?.refresh();
  }

  _onTimeout(): void {
    this.emit('timeout');
  }

  [kStopReading](): void {
    setReading(this, false);
    // Or the stream would wait for the read under way, and never ask again.
    this._readableState.reading = false;
  }

  override _read(): void {
    if (this[kExtras]?.reader?.paused !== true) setReading(this, true);
  }

  override pause(): this {
    const reader = this[kExtras]?.reader;
    if (reader) {
      reader.paused = true;
      setReading(this, false);
    }
    return super.pause();
  }

  override resume(): this {
    const reader = this[kExtras]?.reader;
    if (reader?.paused) {
      reader.paused = false;
      nextTick(() => setReading(this, reader.deliver(this)));
    }
    return super.resume();
  }

  override on(name: string | symbol, listener: Listener): this {
    if (name === 'fd') wantDescriptors(this);
    return super.on(name, listener);
  }

  override prependListener(name: string | symbol, listener: Listener): this {
    if (name === 'fd') wantDescriptors(this);
    return super.prependListener(name, listener);
  }

  /** Also takes `(data, encoding, fd, callback)`. */
  override write(chunk: unknown, encoding?: BufferEncoding | Done, callback?: Done | number, afterFd?: Done): boolean {
    if (typeof callback === 'number') return writeWithDescriptor(this, chunk, encoding, callback, afterFd);
    if (!(this[kPeerEnded] && this.writableEnded && this.readableEnded && !this.allowHalfOpen))
      return super.write(chunk, encoding as BufferEncoding, callback);
    const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
    const done = typeof encoding === 'function' ? encoding : callback;
    if (typeof done === 'function') nextTick(done, error);
    this.destroy(error);
    return false;
  }

  override _write(chunk: Chunk, encoding: BufferEncoding, done: Done): void {
    const id = this._handle?.id;
    if (this.connecting) deferWrite(this, [{ chunk, encoding }], done);
    else if (!id) done(ERR_SOCKET_CLOSED());
    else if (this[kExtras]?.attachments) writeEach(this, id, [{ chunk, encoding }], done);
    else if (encoding === 'latin1') finishWrite(this, native.write(id, chunk, true), done);
    else finishWrite(this, native.write(id, toSendable(chunk, encoding), false), done);
  }

  override _writev(writes: BufferedWrite[], done: Done): void {
    const pieces = writes as Piece[];
    const id = this._handle?.id;
    if (this.connecting) deferWrite(this, pieces, done);
    else if (!id) done(ERR_SOCKET_CLOSED());
    else if (this[kExtras]?.attachments) writeEach(this, id, pieces, done);
    else
      finishWrite(
        this,
        native.writev(
          id,
          pieces.map(({ chunk, encoding }) => toSendable(chunk, encoding)),
        ),
        done,
      );
  }

  override _final(done: Done): void {
    const id = this._handle?.id;
    if (this.connecting) this.once('connect', () => this._final(done));
    else if (!id) done();
    else finishWrite(this, native.shutdown(id), done, 'shutdown');
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  }

  override _destroy(error: Error | null, done: Done): void {
    const handle = this._handle;
    const unsent = this[kWriteDone];
    const neverConnected = this.connecting;
    this.connecting = false;
    this[kIdleTimer]?.close();
    this[kWriteDone] = this[kIdleTimer] = undefined;
    if (handle?.id) {
      const extras = extrasOf(this);
      extras.bytesRead = native.bytesRead(handle.id);
      extras.bytesWritten = native.bytesWritten(handle.id);
    }
    this[kExtras]?.attachments?.discard();
    handle?.close();
    this._handle = null;
    done(error);
    if (unsent)
      nextTick(
        unsent,
        neverConnected ? ERR_SOCKET_CLOSED_BEFORE_CONNECTION() : errnoError(errorNumber('ECANCELED'), 'write'),
      );
    // A turn after 'error', so that code which awaits the one can still listen for the other.
    (handle ? afterImmediates : nextTick)(emitClose, this, Boolean(error));
  }
}

TransportMembers.prototype.addListener = TransportMembers.prototype.on;

export type Transport = TransportMembers;

export function initTransport(socket: Transport, options: TransportOptions): void {
  socket._handle = null;
  socket.connecting = false;
  socket[kExtras] = undefined;
  socket[kWriteDone] = undefined;
  socket[kIdleTimer] = undefined;
  socket[kPeerEnded] = false;
  initDuplex(socket, {
    ...options,
    allowHalfOpen: Boolean(options.allowHalfOpen),
    emitClose: false,
    autoDestroy: true,
    decodeStrings: false,
  });
  if (options.onread) extrasOf(socket).reader = BufferReader.from(options.onread);
}

/** Sends the events of the socket's handle to it, in the async context of this call. */
export function listenToHandle(socket: Transport): void {
  const { id } = socket._handle as StreamHandle;
  native.listen(id, onStreamEvent.bind(socket));
  setOwner(id, socket);
  if (socket[kExtras]?.wantsDescriptors) descriptors().startReceiving(socket);
}

function onStreamEvent(this: Transport, event: StreamEvent, value: ArrayBuffer | number): void {
  this[kTouch]();
  switch (event) {
    case StreamEvent.Data: {
      const bytes = new FastBuffer(value as ArrayBuffer);
      const reader = this[kExtras]?.reader;
      if (!(reader ? reader.deliver(this, bytes) : this.push(bytes))) setReading(this, false);
      break;
    }
    case StreamEvent.End:
      this[kPeerEnded] = true;
      this.push(null);
      // Emits 'end' even if nothing is reading, as long as nothing is left to read.
      this.read(0);
      break;
    case StreamEvent.ReadError:
      this.destroy(errnoError(value as number, 'read'));
      break;
    case StreamEvent.Drain:
      onDrain(this, value as number);
      break;
    case StreamEvent.Descriptor:
      descriptors().deliverDescriptor(this, value as number);
      break;
    case StreamEvent.Connect:
      this[kOnConnect](value as number);
      break;
  }
}

function onDrain(socket: Transport, status: number): void {
  const done = socket[kWriteDone];
  const error = status < 0 ? errnoError(status, 'write') : null;
  socket[kWriteDone] = undefined;
  if (done) done(error);
  else if (error) socket.destroy(error);
  socket[kOnDrain]?.();
}

export function setReading(socket: Transport, reading: boolean): void {
  const id = socket._handle?.id;
  const status = id && !socket.connecting ? native.setReading(id, reading) : 0;
  if (status < 0) socket.destroy(errnoError(status, 'read'));
}

function finishWrite(socket: Transport, status: WriteStatus, done: Done, syscall = 'write'): void {
  socket[kTouch]();
  if (status > 0) {
    socket[kWriteDone] = done;
    extrasOf(socket).queued = status;
  } else {
    done(status < 0 ? errnoError(status, syscall) : null);
  }
}

function wantDescriptors(socket: Transport): void {
  extrasOf(socket).wantsDescriptors = true;
  descriptors().startReceiving(socket);
}

function writeWithDescriptor(socket: Transport, data: unknown, encoding: unknown, fd: number, done?: Done): boolean {
  // A socket that has failed or ended reports that as it does for any write.
  if (!socket.writable || !(socket._handle?.id || socket._host))
    return socket.write(data, encoding as BufferEncoding, done);
  const extras = extrasOf(socket);
  const attachments = extras.attachments ?? new (descriptors().Attachments)();
  const chunk = attachments.add(
    socket,
    data,
    (encoding ?? socket._writableState.defaultEncoding) as BufferEncoding,
    fd,
  );
  extras.attachments = attachments;
  return socket.write(chunk, undefined, done);
}

/** One call a piece, so that each descriptor goes with the first byte of its own. */
function writeEach(socket: Transport, id: number, pieces: Piece[], done: Done): void {
  const extras = extrasOf(socket);
  let status = 0;
  try {
    for (const { chunk, encoding } of pieces) {
      extras.attachments?.attach(id, chunk);
      status = native.write(id, toSendable(chunk, encoding), false);
    }
  } catch (error) {
    done(error as Error);
    return;
  }
  if (extras.attachments?.isEmpty) extras.attachments = undefined;
  finishWrite(socket, status, done);
}

function deferWrite(socket: Transport, pieces: Piece[], done: Done): void {
  const extras = extrasOf(socket);
  extras.deferred = byteCount(pieces);
  socket[kWriteDone] = done;
  socket.once('connect', () => {
    extras.deferred = 0;
    if (socket[kWriteDone] !== done) return;
    socket[kWriteDone] = undefined;
    TransportMembers.prototype._writev.call(socket, pieces as BufferedWrite[], done);
  });
}

/** A write that is still making progress is activity, though no event says so. */
function onIdle(socket: Transport): void {
  const queued = socket._handle?.id ? native.queued(socket._handle.id) : 0;
  const extras = extrasOf(socket);
  const progressed = queued > 0 && queued !== extras.queued;
  extras.queued = queued;
  if (progressed) socket[kTouch]();
  else socket._onTimeout();
}

function extrasOf(socket: Transport): Extras {
  socket[kExtras] ??= new Extras();
  return socket[kExtras];
}

/** Native code encodes UTF-8 itself. */
function toSendable(chunk: Chunk, encoding: BufferEncoding): Chunk {
  return typeof chunk !== 'string' || encoding === 'utf8' ? chunk : Buffer.from(chunk, encoding);
}

function byteCount(pieces: Piece[]): number {
  return pieces.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), 0);
}

function emitClose(socket: Transport, hadError: boolean): void {
  socket.emit('close', hadError);
}
