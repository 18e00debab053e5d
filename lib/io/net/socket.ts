// net.Socket: a Transport that can connect, has addresses, and takes TCP options.

import { callableClass } from '../../core/classes/callable';
import { channel } from '../../core/diagnostics/channel';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../../core/errors/common';
import { errorNumber } from '../../core/errors/system';
import { checkInt32, checkNumber } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import * as native from '../../native/socket';
import { SocketOption } from '../../native/socket';
import { open as openStream } from '../../native/stream';
import { type AddressInfo, readEndpoint, toAddressInfo } from './address';
import { checkBlockList } from './block-list';
import { BoundSocket, takeDescriptor } from './bound-socket';
import type { AddressFilter, Dialer, DialOptions } from './dialer';
import { addressError, checkStatus, ERR_INVALID_FD_TYPE, ERR_INVALID_HANDLE_TYPE, ERR_SOCKET_CLOSED } from './errors';
import { toSeconds } from './handle';
import { StreamHandle } from './stream-handle';
import { kRelease, kTouch } from './symbols';
import {
  initTransport,
  kOnConnect,
  listenToHandle,
  setReading,
  TransportMembers,
  type TransportOptions,
} from './transport';
import { Tuning } from './tuning';

export interface SocketOptions extends TransportOptions {
  handle?: StreamHandle | BoundSocket;
  fd?: number;
  /** Reads nothing until the stream is asked for data. */
  manualStart?: boolean;
  /** The same, and the stream starts out paused. */
  pauseOnCreate?: boolean;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  typeOfService?: number;
  blockList?: AddressFilter;
  signal?: AbortSignal;
  objectMode?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
}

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

class SocketMembers extends TransportMembers {
  declare server: unknown;
  declare _server: { [kRelease](): void } | null;
  declare autoSelectFamilyAttemptedAddresses?: string[];
  declare [kClient]: Client | undefined;
  declare [kTuning]: Tuning | undefined;
  /** Kept, so that it is still known after the connection has closed. */
  declare [kPeer]: AddressInfo | undefined;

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
    this[kPeer] = undefined;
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

  override _destroy(error: Error | null, done: (error?: Error | null) => void): void {
    this[kClient]?.dialer?.cancel();
    super._destroy(error, done);
    const server = this._server;
    this._server = null;
    server?.[kRelease]();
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
    return (this._handle && toAddressInfo(native.localName(this._handle.fd))) ?? {};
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
  return new StreamHandle(openStream(fd));
}

function checkOptions(options: SocketOptions): void {
  if (options.objectMode || options.readableObjectMode || options.writableObjectMode) {
    const name = (['objectMode', 'readableObjectMode', 'writableObjectMode'] as const).find((key) => options[key]);
    throw ERR_INVALID_ARG_VALUE(`options.${name}`, name && options[name], 'is not supported');
  }
  if (options.keepAliveInitialDelay !== undefined)
    checkNumber(options.keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  if (options.typeOfService !== undefined) checkInt32(options.typeOfService, 'options.typeOfService', 0, 255);
  if (options.blockList) checkBlockList(options.blockList, 'options.blockList');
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
  this[kPeer] = undefined;
  initTransport(this, options);

  const { handle, fd } = options;
  if (handle instanceof BoundSocket) {
    this._handle = new StreamHandle(openStream(takeDescriptor(handle)));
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
