import { FastBuffer } from '../../core/buffer/buffer';
import { callableClass } from '../../core/classes/callable';
import { channel } from '../../core/diagnostics/channel';
import { ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../../core/errors/common';
import { errnoError, errorNumber } from '../../core/errors/system';
import {
  checkAbortSignal,
  checkFunction,
  checkNumber,
  checkObject,
  checkString,
  checkUint32,
} from '../../core/errors/validate';
import { addAbortListener } from '../../core/events/abort-listener';
import { EventEmitter, errorMonitor } from '../../core/events/emitter';
import { nextTick } from '../../core/loop/ticks';
import { setOwner } from '../../core/process/handles';
import { connect as connectTo, setMembership, setMulticastInterface } from '../../native/datagram';
import * as native from '../../native/socket';
import { SocketOption } from '../../native/socket';
import { type AddressInfo, toAddressInfo, toPort } from '../net/address';
import { type BindRequest, openBound } from '../net/bind';
import { type BlockList, checkBlockList } from '../net/block-list';
import { addressError, checkStatus, ERR_INVALID_FD_TYPE, ERR_IP_BLOCKED } from '../net/errors';
import { Handle } from '../net/handle';
import { isIP } from '../net/ip';
import { dns, type Lookup } from '../net/lookup';
import {
  bufferSizeError,
  ERR_SOCKET_ALREADY_BOUND,
  ERR_SOCKET_BAD_BUFFER_SIZE,
  ERR_SOCKET_BAD_TYPE,
  ERR_SOCKET_DGRAM_IS_CONNECTED,
  ERR_SOCKET_DGRAM_NOT_CONNECTED,
  ERR_SOCKET_DGRAM_NOT_RUNNING,
} from './errors';
import { type Datagram, DatagramHandle } from './handle';
import { toDatagram } from './send-arguments';
import { datagramSource, type SocketObtained } from './source';

export interface SocketOptions {
  type: string;
  reuseAddr?: boolean;
  reusePort?: boolean;
  ipv6Only?: boolean;
  recvBufferSize?: number;
  sendBufferSize?: number;
  lookup?: Lookup;
  signal?: AbortSignal;
  receiveBlockList?: BlockList;
  sendBlockList?: BlockList;
}

interface BindOptions {
  port?: number;
  address?: string;
  exclusive?: boolean;
  fd?: number;
}

type Callback = (error?: Error) => void;

const enum Progress {
  None,
  Begun,
  Done,
}

interface State {
  options: SocketOptions;
  binding: Progress;
  connecting: Progress;
  /** What waits for the socket to be bound. Each gets the error if that fails. */
  waiting: Callback[];
}

const kBindNow = Symbol('bindNow');
const kState = Symbol('state');
const newSockets = channel('udp.socket');

class DatagramSocketMembers extends EventEmitter {
  /** Null once closed. */
  declare _handle: DatagramHandle | null;
  declare type: string;
  declare [kState]: State;

  bind(...args: unknown[]): this {
    checkUnbound(this);
    const [first, second] = args;
    const given = typeof first === 'object' && first !== null ? first : { port: first, address: second };
    const { port, address, exclusive, fd } = given as BindOptions;
    const hasDescriptor = typeof fd === 'number' && fd >= 0;
    // In a cluster worker, a bare number means a descriptor of the primary.
    const isOwn = exclusive || !datagramSource.borrow || 'close' in given;
    if (hasDescriptor && isOwn && native.descriptorType(fd) !== 'udp')
      throw ERR_INVALID_FD_TYPE(native.descriptorType(fd));
    const portNumber = typeof port === 'function' ? 0 : toPort(port || 0);
    if (typeof args.at(-1) === 'function') onceListening(this, args.at(-1) as Callback);

    this[kState].binding = Progress.Begun;
    if (hasDescriptor) {
      // A handle's owner will still close its own.
      obtain(this, { fd: given instanceof Handle ? native.duplicate(fd) : fd, datagram: true, exclusive: isOwn });
      return this;
    }
    lookUp(this, (typeof address !== 'function' && address) || anyAddress(this), (error, ip) => {
      if (this[kState].binding !== Progress.Begun) return;
      if (error) failBinding(this, error);
      else obtain(this, toRequest(this, ip, portNumber, exclusive));
    });
    return this;
  }

  bindSync(options: BindOptions = {}): AddressInfo {
    checkUnbound(this);
    checkObject(options, 'options');
    const port = toPort(options.port ?? 0, 'options.port');
    bindAtOnce(this, toLiteral(options.address ?? anyAddress(this), 'options.address'), port);
    return this.address();
  }

  [kBindNow](): void {
    if (this[kState].binding === Progress.None) bindAtOnce(this, anyAddress(this), 0);
  }

  connect(port: number, address?: string | Callback, callback?: Callback): void {
    const portNumber = toPort(port, 'Port', false);
    const [host = '', done] = typeof address === 'function' ? [undefined, address] : [address, callback];
    checkString(host, 'address');
    const state = checkUnconnected(this);
    state.connecting = Progress.Begun;
    if (done) this.once('connect', done);
    const finish = (error?: Error) => {
      if (!error) return;
      state.connecting = Progress.None;
      if (done) this.removeListener('connect', done);
      nextTick(() => (done ? done(error) : this.emit('error', error)));
    };
    whenBound(this, (unbound) => {
      if (unbound) state.connecting = Progress.None;
      else
        lookUp(this, host || loopback(this), (error, ip) =>
          finish(error ?? associate(this, ip, portNumber, host || ip)),
        );
    });
  }

  connectSync(port: number, address?: string): void {
    const portNumber = toPort(port, 'Port', false);
    const state = checkUnconnected(this);
    const ip = toLiteral(address || loopback(this), 'address');
    if (state.binding === Progress.Begun) throw ERR_SOCKET_ALREADY_BOUND();
    this[kBindNow]();
    const error = associate(this, ip, portNumber, ip);
    if (error) throw error;
  }

  disconnect(): void {
    checkStatus(connectTo(connectedHandle(this).id, undefined, 0), 'connect');
    this[kState].connecting = Progress.None;
  }

  send(message: unknown, ...rest: unknown[]): void {
    const state = this[kState];
    const datagram = toDatagram(message, rest, state.connecting === Progress.Done);
    openHandle(this);
    if (state.binding === Progress.Done) route(this, datagram);
    else whenBound(this, (error) => (error ? datagram.callback?.(error) : route(this, datagram)));
  }

  sendto(message: unknown, offset: number, length: number, port: number, address: string, callback?: unknown): void {
    checkNumber(offset, 'offset');
    checkNumber(length, 'length');
    checkNumber(port, 'port');
    checkString(address, 'address');
    this.send(message, offset, length, port, address, callback);
  }

  close(callback?: () => void): this {
    const { waiting } = this[kState];
    if (typeof callback === 'function') this.on('close', callback);
    const handle = openHandle(this);
    if (waiting.length > 0) {
      waiting.push(() => this._handle && this.close());
      return this;
    }
    handle.close();
    this._handle = null;
    nextTick(() => this.emit('close'));
    return this;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this._handle) await new Promise<void>((resolve) => this.close(resolve));
  }

  address(): AddressInfo {
    return checkName(native.localName(openHandle(this).fd), 'getsockname');
  }

  remoteAddress(): AddressInfo {
    return checkName(native.peerName(connectedHandle(this).fd), 'getpeername');
  }

  getSendQueueSize(): number {
    return openHandle(this).unsentBytes;
  }

  getSendQueueCount(): number {
    return openHandle(this).unsent.size;
  }

  ref(): this {
    this._handle?.ref();
    return this;
  }

  unref(): this {
    this._handle?.unref();
    return this;
  }

  setBroadcast(enable: boolean): void {
    setOption(this, SocketOption.Broadcast, enable ? 1 : 0, 'setBroadcast');
  }

  setTTL(ttl: number): number {
    checkNumber(ttl, 'ttl');
    if (!(ttl >= 1 && ttl <= 255)) checkStatus(errorNumber('EINVAL'), 'setTTL');
    setOption(this, SocketOption.Ttl, ttl | 0, 'setTTL');
    return ttl;
  }

  setMulticastTTL(ttl: number): number {
    checkNumber(ttl, 'ttl');
    setOption(this, SocketOption.MulticastTtl, ttl | 0, 'setMulticastTTL');
    return ttl;
  }

  setMulticastLoopback(enable: boolean): boolean {
    setOption(this, SocketOption.MulticastLoopback, enable ? 1 : 0, 'setMulticastLoopback');
    return enable;
  }

  setMulticastInterface(interfaceAddress: string): void {
    const { fd } = openHandle(this);
    checkString(interfaceAddress, 'interfaceAddress');
    checkStatus(setMulticastInterface(fd, interfaceAddress), 'setMulticastInterface');
  }

  addMembership(group: string, via?: string): void {
    changeMembership(this, 'addMembership', group, via);
  }

  dropMembership(group: string, via?: string): void {
    changeMembership(this, 'dropMembership', group, via);
  }

  addSourceSpecificMembership(source: string, group: string, via?: string): void {
    changeMembership(this, 'addSourceSpecificMembership', group, via, source);
  }

  dropSourceSpecificMembership(source: string, group: string, via?: string): void {
    changeMembership(this, 'dropSourceSpecificMembership', group, via, source);
  }

  getRecvBufferSize(): number {
    return checkBufferStatus(
      native.option(openHandle(this).fd, SocketOption.ReceiveBuffer),
      SocketOption.ReceiveBuffer,
    );
  }

  getSendBufferSize(): number {
    return checkBufferStatus(native.option(openHandle(this).fd, SocketOption.SendBuffer), SocketOption.SendBuffer);
  }

  setRecvBufferSize(size: number): void {
    setBufferSize(this, SocketOption.ReceiveBuffer, size);
  }

  setSendBufferSize(size: number): void {
    setBufferSize(this, SocketOption.SendBuffer, size);
  }
}

function anyAddress(socket: Socket): string {
  return socket.type === 'udp4' ? '0.0.0.0' : '::';
}

function loopback(socket: Socket): string {
  return socket.type === 'udp4' ? '127.0.0.1' : '::1';
}

function toLiteral(address: unknown, name: string): string {
  checkString(address, name);
  if (!isIP(address)) throw ERR_INVALID_ARG_VALUE(name, address, 'must be a numeric IP address');
  return address;
}

function checkName(name: native.SocketName | number, syscall: string): AddressInfo {
  if (typeof name === 'number') throw errnoError(name, syscall);
  return toAddressInfo(name) as AddressInfo;
}

function checkUnbound(socket: Socket): void {
  openHandle(socket);
  if (socket[kState].binding !== Progress.None) throw ERR_SOCKET_ALREADY_BOUND();
}

function checkUnconnected(socket: Socket): State {
  openHandle(socket);
  if (socket[kState].connecting !== Progress.None) throw ERR_SOCKET_DGRAM_IS_CONNECTED();
  return socket[kState];
}

function connectedHandle(socket: Socket): DatagramHandle {
  const handle = openHandle(socket);
  if (socket[kState].connecting !== Progress.Done) throw ERR_SOCKET_DGRAM_NOT_CONNECTED();
  return handle;
}

/** `done` is not called once the socket has closed. */
function lookUp(socket: Socket, host: string, done: (error: Error | null, ip: string) => void): void {
  const lookup = socket[kState].options.lookup ?? dns().lookup;
  lookup(host, socket.type === 'udp4' ? 4 : 6, (error, ip) => socket._handle && done(error, ip as string));
}

function onceListening(socket: Socket, callback: Callback): void {
  const forget = () => socket.removeListener('listening', listening).removeListener(errorMonitor, forget);
  const listening = () => {
    forget();
    callback.call(socket);
  };
  socket.on('listening', listening).on(errorMonitor, forget);
}

function toRequest(socket: Socket, address: string, port: number, exclusive = false): BindRequest {
  const { reuseAddr, reusePort, ipv6Only } = socket[kState].options;
  const ipVersion = socket.type === 'udp4' ? 4 : 6;
  return {
    address,
    port,
    ipVersion,
    datagram: true,
    reuseAddress: reuseAddr,
    reusePort,
    ipv6Only,
    exclusive: exclusive || reusePort,
  };
}

function obtain(socket: Socket, request: BindRequest): void {
  const use: SocketObtained = (fd, giveBack) => {
    const handle = socket._handle;
    if (!handle) {
      if (fd >= 0) native.close(fd);
      giveBack?.();
      return;
    }
    const error = adopt(socket, fd, request, giveBack !== undefined || request.fd !== undefined);
    if (error) {
      giveBack?.();
      failBinding(socket, error);
    } else {
      handle.onClose = giveBack;
      announceListening(socket);
    }
  };
  if (datagramSource.borrow && !request.exclusive) datagramSource.borrow(socket, request, use);
  else use(openBound(request));
}

function bindAtOnce(socket: Socket, ip: string, port: number): void {
  const request = toRequest(socket, ip, port);
  const error = adopt(socket, openBound(request), request, false);
  if (error) throw error;
  nextTick(() => socket._handle && announceListening(socket));
}

function adopt(socket: Socket, fd: number, request: BindRequest, isShared: boolean): Error | undefined {
  const state = socket[kState];
  const { receiveBlockList, recvBufferSize, sendBufferSize } = state.options;
  const onMessage = (bytes: ArrayBuffer, address: string, version: number, port: number) => {
    if (receiveBlockList?.check(address, `ipv${version}`)) return;
    const message = new FastBuffer(bytes);
    socket.emit('message', message, { address, family: version === 4 ? 'IPv4' : 'IPv6', port, size: message.length });
  };
  const status = fd < 0 ? fd : openHandle(socket).open(fd, isShared, onMessage, (error) => socket.emit('error', error));
  if (status < 0) return addressError(status, 'bind', request.address, request.port);
  setOwner(openHandle(socket).id, socket);
  state.binding = Progress.Done;
  if (recvBufferSize) socket.setRecvBufferSize(recvBufferSize);
  if (sendBufferSize) socket.setSendBufferSize(sendBufferSize);
  return undefined;
}

function announceListening(socket: Socket): void {
  socket.emit('listening');
  for (const task of socket[kState].waiting.splice(0)) task();
}

function failBinding(socket: Socket, error: Error): void {
  const state = socket[kState];
  state.binding = Progress.None;
  for (const task of state.waiting.splice(0)) nextTick(task, error);
  socket.emit('error', error);
}

function whenBound(socket: Socket, task: Callback): void {
  const state = socket[kState];
  if (state.binding === Progress.None) socket.bind({ port: 0, exclusive: true });
  if (state.binding === Progress.Done) task();
  else state.waiting.push(task);
}

function refusal(socket: Socket, ip: string): Error | undefined {
  return socket[kState].options.sendBlockList?.check(ip, `ipv${isIP(ip)}`) ? ERR_IP_BLOCKED(ip) : undefined;
}

function associate(socket: Socket, ip: string, port: number, host: string): Error | undefined {
  const refused = refusal(socket, ip);
  if (refused) return refused;
  const status = connectTo(openHandle(socket).id, ip, port);
  if (status < 0) return addressError(status, 'connect', host, port);
  socket[kState].connecting = Progress.Done;
  nextTick(() => socket._handle && socket.emit('connect'));
  return undefined;
}

function route(socket: Socket, datagram: Datagram): void {
  const host = datagram.host || loopback(socket);
  if (datagram.port === 0) socket._handle?.send(datagram, undefined);
  else if (!socket[kState].options.lookup && isIP(host)) sendTo(socket, datagram, host);
  else
    lookUp(socket, host, (error, ip) => {
      if (!error) sendTo(socket, datagram, ip);
      else nextTick(() => (datagram.callback ? datagram.callback(error) : socket.emit('error', error)));
    });
}

function sendTo(socket: Socket, datagram: Datagram, ip: string): void {
  const refused = refusal(socket, ip);
  if (!refused) socket._handle?.send(datagram, ip);
  else if (datagram.callback) nextTick(datagram.callback, refused);
}

function checkOptions(options: SocketOptions): void {
  if (options.lookup !== undefined) checkFunction(options.lookup, 'lookup');
  if (options.type !== 'udp4' && options.type !== 'udp6') throw ERR_SOCKET_BAD_TYPE();
  if (options.recvBufferSize) checkUint32(options.recvBufferSize, 'options.recvBufferSize');
  if (options.sendBufferSize) checkUint32(options.sendBufferSize, 'options.sendBufferSize');
  if (options.receiveBlockList) checkBlockList(options.receiveBlockList, 'options.receiveBlockList');
  if (options.sendBlockList) checkBlockList(options.sendBlockList, 'options.sendBlockList');
  checkAbortSignal(options.signal, 'options.signal');
}

export type Socket = DatagramSocketMembers;
export const Socket = callableClass(function Socket(
  this: DatagramSocketMembers,
  given: SocketOptions | string,
  listener?: (...args: unknown[]) => void,
): void {
  const options = typeof given === 'object' && given !== null ? { ...given } : { type: given };
  checkOptions(options);
  EventEmitter.call(this);
  this.type = options.type;
  this._handle = new DatagramHandle();
  this[kState] = { options, binding: Progress.None, connecting: Progress.None, waiting: [] };
  if (typeof listener === 'function') this.on('message', listener);
  if (options.signal?.aborted) {
    this.close();
  } else if (options.signal) {
    const subscription = addAbortListener(options.signal, () => this._handle && this.close());
    this.once('close', () => subscription[Symbol.dispose]());
  }
  if (newSockets.hasSubscribers) newSockets.publish({ socket: this });
}, DatagramSocketMembers);

function openHandle(socket: DatagramSocketMembers): DatagramHandle {
  if (!socket._handle) throw ERR_SOCKET_DGRAM_NOT_RUNNING();
  return socket._handle;
}

function setOption(socket: DatagramSocketMembers, name: SocketOption, value: number, syscall: string): void {
  checkStatus(native.setOption(openHandle(socket).fd, name, value), syscall);
}

function changeMembership(
  socket: DatagramSocketMembers,
  method: string,
  group: string,
  via?: string,
  source?: string,
): void {
  const handle = openHandle(socket);
  if (method.includes('Source')) {
    checkString(source, 'sourceAddress');
    checkString(group, 'groupAddress');
    if (source === '') checkStatus(errorNumber('EINVAL'), method);
  } else if (!group) {
    throw ERR_MISSING_ARGS('multicastAddress');
  }
  socket[kBindNow]();
  checkStatus(setMembership(handle.fd, method.startsWith('add'), `${group}`, `${via ?? ''}`, source ?? ''), method);
}

function checkBufferStatus(status: number, name: SocketOption): number {
  if (status >= 0) return status;
  throw bufferSizeError(status, name === SocketOption.SendBuffer ? 'uv_send_buffer_size' : 'uv_recv_buffer_size');
}

function setBufferSize(socket: DatagramSocketMembers, name: SocketOption, size: number): void {
  if (size >>> 0 !== size) throw ERR_SOCKET_BAD_BUFFER_SIZE();
  checkBufferStatus(size < 2 ** 31 ? native.setOption(openHandle(socket).fd, name, size) : errorNumber('EINVAL'), name);
}
