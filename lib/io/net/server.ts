import { callableClass } from '../../core/classes/callable';
import { channel, tracingChannel } from '../../core/diagnostics/channel';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { errnoError } from '../../core/errors/system';
import { checkAbortSignal, checkInt32, checkNumber } from '../../core/errors/validate';
import { addAbortListener } from '../../core/events/abort-listener';
import { EventEmitter } from '../../core/events/emitter';
import { nextTick } from '../../core/loop/ticks';
import { close, type ResourceId } from '../../native/resource';
import * as native from '../../native/socket';
import { descriptor } from '../../native/stream';
import { getDefaultHighWaterMark } from '../../streams/node/defaults';
import { type AddressInfo, readEndpoint, toAddressInfo } from './address';
import type { BindRequest } from './bind';
import type { AddressFilter } from './dialer';
import { type DrainableConnection, type DrainableSession, kConnections, type kDrainable, kSessions } from './drain';
import { ERR_SERVER_ALREADY_LISTEN, ERR_SERVER_NOT_RUNNING, listenError } from './errors';
import { toSeconds } from './handle';
import { type ListenOptions, resolveHost, sourceOf, toBacklog, toBindRequest } from './listen-options';
import { obtainListener, ServerListener } from './listener';
import { Socket } from './socket';
import { StreamHandle } from './stream-handle';
import { kAccept, kAdmit, kAdopt, kRelease } from './symbols';

export interface ServerOptions {
  allowHalfOpen?: boolean;
  pauseOnConnect?: boolean;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  highWaterMark?: number;
  blockList?: AddressFilter;
}

type ConnectionListener = (socket: Socket) => void;

export const serverSockets = channel('net.server.socket');
const listens = tracingChannel('net.server.listen');

const kAttempt = Symbol('attempt');
const kPath = Symbol('path');
const kReferenced = Symbol('referenced');

class ServerMembers extends EventEmitter {
  declare _handle: ServerListener | null;
  declare _connections: number;
  declare allowHalfOpen: boolean;
  declare pauseOnConnect: boolean;
  declare noDelay: boolean;
  declare keepAlive: boolean;
  /** In seconds. */
  declare keepAliveInitialDelay: number;
  declare highWaterMark: number;
  declare maxConnections?: number;
  /** In a cluster, whether to drop a connection over the limit instead of leaving it to another worker. */
  declare dropMaxConnection?: boolean;
  declare blockList?: AddressFilter;
  /** Counts calls of listen() and close(), so that a late answer to an earlier one is dropped. */
  declare [kAttempt]: number;
  declare [kPath]: string | undefined;
  declare [kReferenced]: boolean;
  declare [kConnections]?: ReadonlySet<DrainableConnection>;
  declare [kSessions]?: ReadonlySet<{ readonly [kDrainable]: DrainableSession }>;

  listen(...args: unknown[]): this {
    const [options, callback] = readEndpoint<ListenOptions>(args);
    if (this._handle) throw ERR_SERVER_ALREADY_LISTEN();
    if (listens.hasSubscribers) listens.asyncStart.publish({ server: this, options });
    if (callback) this.once('listening', callback);
    const request = toBindRequest(options, args);
    request.backlog = toBacklog(options, args);
    closeOnAbort(this, options.signal);

    const attempt = ++this[kAttempt];
    const obtain = () =>
      obtainListener(this, request, (listener) => {
        if (attempt === this[kAttempt]) startListening(this, listener, request, sourceOf(options));
        else if (typeof listener !== 'number') listener.discard();
      });
    if (request.port === undefined || request.address === undefined) {
      obtain();
      return this;
    }
    resolveHost(request.address, (error, address) => {
      if (attempt !== this[kAttempt]) return;
      request.address = address;
      if (error) this.emit('error', error);
      else obtain();
    });
    return this;
  }

  /** Serves on a bound socket of this process, such as one from an 'fd' event. The server takes it over. */
  listenFD(fd: number, callback?: () => void): this {
    checkInt32(fd, 'fd', 0);
    return this.listen({ fd, exclusive: true }, callback);
  }

  get fd(): number | null {
    return this._handle?.fd ?? null;
  }

  // A program written for Node may use the name for something of its own.
  set fd(value: unknown) {
    Object.defineProperty(this, 'fd', { value, writable: true, enumerable: true, configurable: true });
  }

  get listening(): boolean {
    return Boolean(this._handle);
  }

  address(): AddressInfo | string | null {
    if (!this._handle || this[kPath] !== undefined) return this[kPath] ?? null;
    const name = this._handle.name();
    if (typeof name === 'number') throw errnoError(name, 'address');
    return toAddressInfo(name) ?? name[0];
  }

  /** A connection that another loop has admitted keeps its place. */
  [kAdmit](id: ResourceId, wasAdmitted = false): void {
    const limit = wasAdmitted || this.maxConnections == null ? Infinity : Number(this.maxConnections);
    const isOverfull = limit < Infinity && this._handle?.isOverfull(limit);
    if (isOverfull || this._connections >= limit) {
      const ends = describeEnds(descriptor(id));
      const hasMoved = !isOverfull && this._handle?.passesOn(id, limit);
      close(id);
      if (!hasMoved) this.emit('drop', ...ends);
    } else if (this.blockList && isBlocked(this.blockList, descriptor(id))) {
      close(id);
    } else {
      this._connections++;
      this[kAccept](id);
    }
  }

  [kAccept](id: ResourceId): void {
    const socket = this[kAdopt](id);
    this.emit('connection', socket);
    if (serverSockets.hasSubscribers) serverSockets.publish({ socket });
  }

  [kAdopt](id: ResourceId): Socket {
    const socket = new Socket({
      handle: new StreamHandle(id),
      allowHalfOpen: this.allowHalfOpen,
      pauseOnCreate: this.pauseOnConnect,
      highWaterMark: this.highWaterMark,
    });
    socket.server = socket._server = this;
    return socket;
  }

  [kRelease](): void {
    this._connections--;
    this._emitCloseIfDrained();
  }

  getConnections(callback: (error: Error | null, count: number) => void): this {
    nextTick(callback, null, this._connections);
    return this;
  }

  close(callback?: (error?: Error) => void): this {
    this[kAttempt]++;
    if (typeof callback === 'function')
      this.once('close', this._handle ? callback : () => callback(ERR_SERVER_NOT_RUNNING()));
    this._handle?.close();
    this._handle = null;
    this._emitCloseIfDrained();
    return this;
  }

  _emitCloseIfDrained(): void {
    if (!this._handle && this._connections === 0) nextTick(() => this.emit('close'));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  }

  ref(): this {
    this[kReferenced] = true;
    this._handle?.ref();
    return this;
  }

  unref(): this {
    this[kReferenced] = false;
    this._handle?.unref();
    return this;
  }

  [Symbol.for('nodejs.rejection')](error: Error, event: unknown, socket: Socket): void {
    if (event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  }
}

function closeOnAbort(server: Server, signal: unknown): void {
  checkAbortSignal(signal, 'options.signal');
  if (signal?.aborted) {
    nextTick(() => server.close());
  } else if (signal) {
    const subscription = addAbortListener(signal, () => server.close());
    server.once('close', () => subscription[Symbol.dispose]());
  }
}

function startListening(server: Server, listener: ServerListener | number, request: BindRequest, source: object): void {
  const path = request.port === undefined ? request.address : undefined;
  const fail = (errno: number) => {
    const error = listenError(errno, request.address, path === undefined ? request.port : -1);
    if (listens.hasSubscribers) listens.error.publish({ server, error });
    nextTick(() => server.emit('error', error));
  };
  if (typeof listener === 'number') {
    fail(listener);
    return;
  }
  const status = listener.listen(server, request);
  if (status < 0) {
    listener.close();
    fail(status);
    return;
  }

  if (source instanceof ServerListener) listener.takeOverFrom(source);
  if (!server[kReferenced]) listener.unref();
  server._handle = listener;
  server[kPath] = path;
  if (listens.hasSubscribers) listens.asyncEnd.publish({ server });
  nextTick(() => server._handle === listener && server.emit('listening'));
}

function isBlocked(blockList: AddressFilter, fd: number): boolean {
  const name = native.peerName(fd);
  // A peer that has gone has no address to check, but its data could still be read.
  return typeof name === 'number' || (name[1] !== 0 && blockList.check(name[0], `ipv${name[1]}`));
}

/** The arguments of 'drop': none for a Unix socket. */
function describeEnds(fd: number): object[] {
  const local = toAddressInfo(native.localName(fd));
  const remote = toAddressInfo(native.peerName(fd));
  if (!local) return [];
  return [
    {
      localAddress: local.address,
      localPort: local.port,
      localFamily: local.family,
      remoteAddress: remote?.address,
      remotePort: remote?.port,
      remoteFamily: remote?.family,
    },
  ];
}

export type Server = ServerMembers;
export const Server = callableClass(function Server(
  this: ServerMembers,
  given?: ServerOptions | ConnectionListener | null,
  listener?: ConnectionListener,
): unknown {
  if (!(this instanceof Server)) return Reflect.construct(Server, [given, listener]);
  const options = (typeof given === 'function' ? undefined : given) ?? {};
  if (typeof options !== 'object') throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
  const { keepAliveInitialDelay = 0, highWaterMark = -1, blockList } = options;
  checkNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  checkNumber(highWaterMark, 'options.highWaterMark');
  if (blockList) require(import('./block-list')).checkBlockList(blockList, 'options.blockList');

  EventEmitter.call(this);
  this._handle = null;
  this._connections = 0;
  this.allowHalfOpen = Boolean(options.allowHalfOpen);
  this.pauseOnConnect = Boolean(options.pauseOnConnect);
  this.noDelay = Boolean(options.noDelay);
  this.keepAlive = Boolean(options.keepAlive);
  this.keepAliveInitialDelay = toSeconds(keepAliveInitialDelay);
  this.highWaterMark = highWaterMark < 0 ? getDefaultHighWaterMark(false) : highWaterMark;
  if (blockList) this.blockList = blockList;
  this[kAttempt] = 0;
  this[kPath] = undefined;
  this[kReferenced] = true;
  const onConnection = typeof given === 'function' ? given : listener;
  if (typeof onConnection === 'function') this.on('connection', onConnection);
  return this;
}, ServerMembers);
