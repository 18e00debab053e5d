// net.Socket: a Duplex on a native stream, which can connect, has addresses, and takes TCP options.

import { FastBuffer } from '../../core/buffer/buffer';
import { callableClass } from '../../core/classes/callable';
import { channel } from '../../core/diagnostics/channel';
import { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } from '../../core/errors/common';
import { errnoError, errorNumber } from '../../core/errors/system';
import { checkInt32 } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import {
  type AsyncContext,
  captureContext,
  currentContext,
  enterContext,
  withoutContext,
} from '../../core/loop/context';
import { afterImmediates } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import { ownerOf, setOwner } from '../../core/process/handles';
import * as native from '../../native/socket';
import { SocketOption } from '../../native/socket';
import * as streams from '../../native/stream';
import { StreamEvent } from '../../native/stream';
import { Duplex, initDuplex } from '../../streams/node/duplex';
import type { BufferedWrite } from '../../streams/node/types';
import { type AddressInfo, readEndpoint, toAddressInfo } from './address';
import { BoundSocket, takeDescriptor } from './bound-socket';
import type { AddressFilter, Dialer, DialOptions } from './dialer';
import {
  addressError,
  checkStatus,
  ERR_INVALID_FD_TYPE,
  ERR_INVALID_HANDLE_TYPE,
  ERR_SOCKET_CLOSED,
  ERR_SOCKET_CLOSED_BEFORE_CONNECTION,
} from './errors';
import { toSeconds } from './handle';
import { BufferReader } from './onread';
import { checkOptions, type SocketOptions } from './socket-options';
import { type Extras, extrasOf, kExtras, kIdleTimer, kOnWritten, kWriteDone } from './socket-state';
import {
  byteCount,
  type Chunk,
  type Done,
  finishWrite,
  isWatched,
  onDrain,
  type Piece,
  shutDown,
  toSendable,
  unsentBy,
  writeEach,
  writeTogether,
  writeWithDescriptor,
} from './socket-writing';
import { StreamHandle } from './stream-handle';
import { kIsPooled, kRelease, kStopReading, kTouch } from './symbols';
import { IdleTimer } from './timeout';
import { Tuning } from './tuning';

type Listener = Parameters<Duplex['on']>[1];

const descriptors = lazy(() => require(import('./descriptors')));

const kPeerEnded = Symbol('peerEnded');
const kContext = Symbol('context');
export const kOnConnect = Symbol('onConnect');
export const kUseContext = Symbol('useContext');

interface KeepAliveOptions {
  enable?: boolean;
  initialDelay?: number;
  interval?: number;
  count?: number;
}

/** What only a socket that makes its own connection needs. */
interface Client {
  dialer?: Dialer;
  blockList?: AddressFilter;
  /** The handle is from a BoundSocket, and not yet connected. */
  bound?: boolean;
}

const dialing = lazy(() => require(import('./dialer')));
const clientSockets = channel('net.client.socket');

const kClient = Symbol('client');
const kTuning = Symbol('tuning');
const kPeer = Symbol('peer');
const kLocal = Symbol('local');

class SocketMembers extends Duplex {
  declare _handle: StreamHandle | null;
  declare connecting: boolean;
  declare _host?: string;
  declare timeout: number | undefined;
  declare [kExtras]: Extras | undefined;
  declare [kWriteDone]: Done | undefined;
  declare [kIdleTimer]: IdleTimer<Socket> | undefined;
  /** Lets a subclass say when a write that was taken or refused at once is done. */
  [kOnWritten]?(done: Done): void;
  declare [kPeerEnded]: boolean;
  declare [kIsPooled]: boolean;
  /** The async context of the socket's events. */
  declare [kContext]: AsyncContext;
  declare server: unknown;
  declare _server: { [kRelease](): void } | null;
  declare autoSelectFamilyAttemptedAddresses?: string[];
  declare [kClient]: Client | undefined;
  declare [kTuning]: Tuning | undefined;
  /** Kept, so that it is still known after the connection has closed. */
  declare [kPeer]: AddressInfo | undefined;
  declare [kLocal]: AddressInfo | undefined;

  get bytesRead(): number {
    return this._handle?.id ? streams.bytesRead(this._handle.id) : (this[kExtras]?.bytesRead ?? 0);
  }

  get bytesWritten(): number | undefined {
    if (this._handle === undefined) return undefined;
    const extras = this[kExtras];
    const sent = this._handle?.id ? streams.bytesWritten(this._handle.id) : (extras?.bytesWritten ?? 0);
    return sent + (extras?.deferred ?? 0) + byteCount((this as { writableBuffer?: Piece[] }).writableBuffer ?? []);
  }

  get bufferSize(): number | undefined {
    return this._handle ? this.writableLength : undefined;
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (this.destroyed) return this;
    this[kIdleTimer] ??= newIdleTimer(this);
    this[kIdleTimer].set(milliseconds, callback);
    this.timeout = milliseconds;
    return this;
  }

  /** For a socket that serves one request after another: its events are now this one's. */
  [kUseContext](context: AsyncContext): void {
    this[kContext] = context;
    if (this[kIdleTimer]) this[kIdleTimer].context = context;
  }

  [kTouch](): void {
    this[kIdleTimer]?.touch();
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
    else if (encoding === 'latin1') finishWrite(this, streams.write(id, chunk, true, isWatched(this, done)), done);
    else finishWrite(this, streams.write(id, toSendable(chunk, encoding), false, isWatched(this, done)), done);
  }

  override _writev(writes: BufferedWrite[], done: Done): void {
    const pieces = writes as Piece[];
    const id = this._handle?.id;
    if (this.connecting) deferWrite(this, pieces, done);
    else if (!id) done(ERR_SOCKET_CLOSED());
    else if (this[kExtras]?.attachments) writeEach(this, id, pieces, done);
    else finishWrite(this, writeTogether(id, pieces, isWatched(this, done)), done);
  }

  override _final(done: Done): void {
    const id = this._handle?.id;
    if (this.connecting) this.once('connect', () => this._final(done));
    else if (!id) done();
    else shutDown(this, id, done);
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  }

  override _destroy(error: Error | null, done: Done): void {
    this[kClient]?.dialer?.cancel();
    const handle = this._handle;
    const unsent = this[kWriteDone];
    const neverConnected = this.connecting;
    this.connecting = false;
    this[kIdleTimer]?.stop();
    this[kWriteDone] = this[kIdleTimer] = undefined;
    if (handle?.id) {
      const extras = extrasOf(this);
      extras.bytesRead = streams.bytesRead(handle.id);
      extras.bytesWritten = streams.bytesWritten(handle.id);
    }
    this[kExtras]?.attachments?.discard();
    handle?.close();
    this._handle = null;
    done(error);
    if (unsent && neverConnected) this.once('close', () => unsent(ERR_SOCKET_CLOSED_BEFORE_CONNECTION()));
    else if (unsent && this[kExtras]?.deferred) nextTick(unsent, ERR_SOCKET_CLOSED());
    else if (unsent) nextTick(unsent, errnoError(errorNumber('ECANCELED'), 'write'));
    // A turn after 'error', so that code which awaits the one can still listen for the other.
    (handle ? afterImmediates : nextTick)(emitClose, this, Boolean(error));
    const server = this._server;
    this._server = null;
    server?.[kRelease]();
  }

  connect(...args: unknown[]): this {
    // Instrumentation passes on what net._normalizeArgs() returned.
    const [options, callback] = readEndpoint<DialOptions>(Array.isArray(args[0]) ? args[0] : args);
    if (clientSockets.hasSubscribers) clientSockets.publish({ socket: this });
    if (callback) this.once('connect', callback);
    if (options.port === undefined && options.path == null) throw ERR_MISSING_ARGS(['options', 'port', 'path']);

    if (this.destroyed) this._undestroy();
    const client = clientOf(this);
    if (this._handle?.id && !client.bound) {
      const errno = errorNumber(this.connecting ? 'EALREADY' : 'EISCONN');
      return this.destroy(addressError(errno, 'connect', options.path ?? options.host, Number(options.port)));
    }
    const handle = this._handle ?? new StreamHandle(0);
    this._handle = handle;
    this._host = options.path ? undefined : options.host || 'localhost';
    this[kPeer] = this[kLocal] = undefined;
    this[kContext] = captureContext();
    this[kTouch]();
    this.connecting = true;
    client.dialer?.cancel();
    client.dialer = new (dialing().Dialer)(
      {
        socket: this,
        blockList: client.blockList,
        takeBound: () => {
          if (!client.bound) return undefined;
          client.bound = false;
          return native.duplicate(handle.fd);
        },
        delegate: (address, port) => {
          handle.connect?.({ oncomplete: (status) => this[kOnConnect](status) }, address, port);
          return handle.connect !== undefined;
        },
        use: (stream) => {
          handle.close();
          handle.id = stream;
          if (stream === 0) return;
          if (!handle.referenced) handle.unref();
          listenToHandle(this);
        },
        connected: () => onConnected(this, handle),
      },
      options,
    );
    client.dialer.start(client.bound === true);
    return this;
  }

  [kOnConnect](status: number): void {
    this[kClient]?.dialer?.settle(status);
  }

  resetAndDestroy(): this {
    const handle = this._handle;
    if (!handle) return this.destroy(ERR_SOCKET_CLOSED());
    if (handle.id && native.descriptorType(handle.fd) !== 'tcp') throw ERR_INVALID_HANDLE_TYPE();
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    native.resetOnClose(handle.fd);
    return this.destroy();
  }

  get _connecting(): boolean {
    return this.connecting;
  }

  get pending(): boolean {
    return !this._handle || this.connecting;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  address(): Partial<AddressInfo> {
    const handle = this._handle;
    if (!handle) return {};
    const local = this[kLocal] ?? toAddressInfo(native.localName(handle.fd));
    // It no longer changes once there is a peer, and gRPC asks on every call.
    if (this[kPeer]) this[kLocal] = local;
    return { ...local };
  }

  get localAddress(): string | undefined {
    return this.address().address;
  }

  get localPort(): number | undefined {
    return this.address().port;
  }

  get localFamily(): string | undefined {
    return this.address().family;
  }

  get remoteAddress(): string | undefined {
    return peerOf(this)?.address;
  }

  get remotePort(): number | undefined {
    return peerOf(this)?.port;
  }

  get remoteFamily(): string | undefined {
    return peerOf(this)?.family;
  }

  setNoDelay(enable: unknown = true): this {
    tuningOf(this).setNoDelay(connectedHandle(this), Boolean(enable));
    return this;
  }

  setKeepAlive(enable?: boolean | KeepAliveOptions, initialDelay = 0, interval?: number, count?: number): this {
    if (typeof enable === 'object' && enable !== null)
      return this.setKeepAlive(Boolean(enable.enable), enable.initialDelay, enable.interval, enable.count);
    tuningOf(this).setKeepAlive(connectedHandle(this), [
      Boolean(enable),
      toSeconds(initialDelay),
      interval === undefined ? undefined : toSeconds(interval),
      count === undefined ? undefined : count | 0,
    ]);
    return this;
  }

  setTypeOfService(value: number): this {
    if (Number.isNaN(value)) throw ERR_INVALID_ARG_TYPE('tos', 'number', value);
    checkInt32(value, 'tos', 0, 255);
    checkStatus(tuningOf(this).setTypeOfService(connectedHandle(this), value), 'setTypeOfService');
    return this;
  }

  getTypeOfService(): number {
    const handle = connectedHandle(this);
    if (!handle) return this[kTuning]?.typeOfService ?? 0;
    return checkStatus(native.option(handle.fd, SocketOption.TypeOfService), 'getTypeOfService');
  }

  ref(): this {
    if (this._handle) this._handle.ref();
    else if (!this.destroyed) this.once('connect', this.ref);
    return this;
  }

  unref(): this {
    if (this._handle) this._handle.unref();
    else if (!this.destroyed) this.once('connect', this.unref);
    return this;
  }
}

SocketMembers.prototype.addListener = SocketMembers.prototype.on;

// Bytes that were held for a run count as written. A script that looks sends them, and sees what is left.
Object.defineProperty(SocketMembers.prototype, 'writableLength', {
  configurable: true,
  get(this: Socket): number | undefined {
    const state = this._writableState;
    return state && state.length + (this._handle?.id && !state.writing ? streams.queued(this._handle.id) : 0);
  },
});

/** Sends the events of the socket's handle to it. */
export function listenToHandle(socket: Socket): void {
  const { id } = socket._handle as StreamHandle;
  withoutContext(() => streams.listen(id, onStreamEvent.bind(socket)));
  setOwner(id, socket);
  if (socket[kExtras]?.wantsDescriptors) descriptors().startReceiving(socket);
}

/** Async hooks see a reused socket as a new resource, so that its events belong to its new user. */
export function renewAsyncResource(socket: object): void {
  if (socket instanceof Socket && ownerOf(socket._handle?.id ?? 0) === socket) listenToHandle(socket);
}

export function enterContextOf(socket: Socket): void {
  enterContext(socket[kContext]);
}

function onStreamEvent(this: Socket, event: StreamEvent, value: ArrayBuffer | number): void {
  enterContextOf(this);
  this[kTouch]();
  if (this[kIsPooled] && (event === StreamEvent.End || event === StreamEvent.ReadError)) {
    this.destroy();
    return;
  }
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

export function setReading(socket: Socket, reading: boolean): void {
  const id = socket._handle?.id;
  const status = id && !socket.connecting ? streams.setReading(id, reading) : 0;
  if (status < 0) socket.destroy(errnoError(status, 'read'));
}

function wantDescriptors(socket: Socket): void {
  extrasOf(socket).wantsDescriptors = true;
  descriptors().startReceiving(socket);
}

function deferWrite(socket: Socket, pieces: Piece[], done: Done): void {
  const extras = extrasOf(socket);
  extras.deferred = byteCount(pieces);
  socket[kWriteDone] = done;
  socket.once('connect', () => {
    extras.deferred = 0;
    if (socket[kWriteDone] !== done) return;
    socket[kWriteDone] = undefined;
    SocketMembers.prototype._writev.call(socket, pieces as BufferedWrite[], done);
  });
}

const timeOut = (socket: Socket) => socket._onTimeout();

function newIdleTimer(socket: Socket): IdleTimer<Socket> {
  const timer = new IdleTimer(socket, unsentBy, timeOut);
  // Or a write that stalled before now would pass for progress.
  if (socket[kWriteDone]) timer.lastUnsent = unsentBy(socket);
  return timer;
}

function emitClose(socket: Socket, hadError: boolean): void {
  const outer = currentContext();
  enterContextOf(socket);
  socket.emit('close', hadError);
  enterContext(outer);
}

function clientOf(socket: Socket): Client {
  socket[kClient] ??= {};
  return socket[kClient];
}

function tuningOf(socket: Socket): Tuning {
  socket[kTuning] ??= new Tuning();
  return socket[kTuning];
}

function connectedHandle(socket: Socket): StreamHandle | undefined {
  return socket.connecting ? undefined : (socket._handle ?? undefined);
}

function peerOf(socket: Socket): AddressInfo | undefined {
  const handle = connectedHandle(socket);
  if (handle) socket[kPeer] ??= toAddressInfo(native.peerName(handle.fd));
  return socket[kPeer];
}

function onConnected(socket: Socket, handle: StreamHandle): void {
  clientOf(socket).dialer = undefined;
  socket.connecting = false;
  socket[kTuning]?.applyTo(handle);
  socket.emit('connect');
  socket.emit('ready');
  // A read asked for while connecting is still to be served.
  const asked = socket._readableState.reading;
  if (asked) socket._read();
  else if (socket.readable && !socket.isPaused()) socket.read(0);
}

function openDescriptor(fd: number): StreamHandle {
  checkInt32(fd, 'fd', 0);
  const type = native.descriptorType(fd);
  if (type !== 'tcp' && type !== 'pipe') throw ERR_INVALID_FD_TYPE(type);
  // The standard streams are shared with other processes, which expect them to block.
  if (fd > 2) native.setNonblocking(fd);
  return new StreamHandle(streams.open(fd));
}

export type Socket = SocketMembers;
export const Socket = callableClass(function Socket(this: SocketMembers, given?: SocketOptions | number): unknown {
  if (!(this instanceof Socket)) return Reflect.construct(Socket, [given]);
  const options = typeof given === 'number' ? { fd: given } : (given ?? {});
  checkOptions(options);
  this.server = null;
  this._server = null;
  this[kClient] = options.blockList ? { blockList: options.blockList } : undefined;
  this[kTuning] = undefined;
  this[kPeer] = this[kLocal] = undefined;
  this._handle = null;
  this.connecting = false;
  this[kExtras] = undefined;
  this[kWriteDone] = undefined;
  this[kIdleTimer] = undefined;
  this[kPeerEnded] = this[kIsPooled] = false;
  initDuplex(this, {
    ...options,
    allowHalfOpen: Boolean(options.allowHalfOpen),
    emitClose: false,
    autoDestroy: true,
    decodeStrings: false,
  });
  if (options.onread) extrasOf(this).reader = BufferReader.from(options.onread);
  this[kContext] = captureContext();

  const { handle, fd } = options;
  if (handle instanceof BoundSocket) {
    this._handle = new StreamHandle(streams.open(takeDescriptor(handle)));
    clientOf(this).bound = true;
  } else if (handle || fd !== undefined) {
    this._handle = handle ?? openDescriptor(fd as number);
    listenToHandle(this);
    if (options.pauseOnCreate) this.readableFlowing = false;
    else if (options.readable !== false && !options.manualStart) setReading(this, true);
  }
  if (this.destroyed) this._handle?.close();
  if (options.noDelay) this.setNoDelay();
  if (options.keepAlive) this.setKeepAlive(true, options.keepAliveInitialDelay);
  if (options.typeOfService !== undefined) this.setTypeOfService(options.typeOfService);
  return this;
}, SocketMembers);

// This file is loaded before any script runs, so these are the originals.
const { write, _write, _writev, cork, uncork, emit, push, on, end, destroy, _destroy } = Socket.prototype;
const { write: streamWrite } = Duplex.prototype;

export { emit as plainEmit };

/** Whether no script has replaced a method through which written bytes pass. */
export function writesPlainly(socket: Socket): boolean {
  const isPlain = socket.write === write && socket._write === _write && socket._writev === _writev;
  return isPlain && socket.cork === cork && socket.uncork === uncork && Duplex.prototype.write === streamWrite;
}

/** Likewise for the bytes that are read. */
export function readsPlainly(socket: Pick<Socket, 'emit' | 'push'>): boolean {
  return socket.emit === emit && socket.push === push;
}

/** Whether no script would notice that a connection has no Socket. */
export function canBeMadeLate(): boolean {
  const socket = Socket.prototype;
  const isPlain = socket.on === on && socket.end === end && socket.destroy === destroy && socket._destroy === _destroy;
  return isPlain && readsPlainly(socket);
}
