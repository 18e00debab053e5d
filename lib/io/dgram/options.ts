// The methods of dgram.Socket that read or set an option of its descriptor.

import { ERR_MISSING_ARGS } from '../../core/errors/common';
import { errorNumber } from '../../core/errors/system';
import { checkNumber, checkString } from '../../core/errors/validate';
import { EventEmitter } from '../../core/events/emitter';
import { setMembership, setMulticastInterface } from '../../native/datagram';
import { option, SocketOption, setOption } from '../../native/socket';
import { checkStatus } from '../net/errors';
import { bufferSizeError, ERR_SOCKET_BAD_BUFFER_SIZE, ERR_SOCKET_DGRAM_NOT_RUNNING } from './errors';
import type { DatagramHandle } from './handle';

export const kBindNow = Symbol('bindNow');

export abstract class OptionMethods extends EventEmitter {
  /** Null once closed. */
  declare _handle: DatagramHandle | null;
  /** Binds to any port, if the socket is not bound yet. */
  abstract [kBindNow](): void;

  setBroadcast(enable: boolean): void {
    set(this, SocketOption.Broadcast, enable ? 1 : 0, 'setBroadcast');
  }

  setTTL(ttl: number): number {
    checkNumber(ttl, 'ttl');
    if (!(ttl >= 1 && ttl <= 255)) checkStatus(errorNumber('EINVAL'), 'setTTL');
    set(this, SocketOption.Ttl, ttl | 0, 'setTTL');
    return ttl;
  }

  setMulticastTTL(ttl: number): number {
    checkNumber(ttl, 'ttl');
    set(this, SocketOption.MulticastTtl, ttl | 0, 'setMulticastTTL');
    return ttl;
  }

  setMulticastLoopback(enable: boolean): boolean {
    set(this, SocketOption.MulticastLoopback, enable ? 1 : 0, 'setMulticastLoopback');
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
    return checkBufferStatus(option(openHandle(this).fd, SocketOption.ReceiveBuffer), SocketOption.ReceiveBuffer);
  }

  getSendBufferSize(): number {
    return checkBufferStatus(option(openHandle(this).fd, SocketOption.SendBuffer), SocketOption.SendBuffer);
  }

  setRecvBufferSize(size: number): void {
    setBufferSize(this, SocketOption.ReceiveBuffer, size);
  }

  setSendBufferSize(size: number): void {
    setBufferSize(this, SocketOption.SendBuffer, size);
  }
}

export function openHandle(socket: OptionMethods): DatagramHandle {
  if (!socket._handle) throw ERR_SOCKET_DGRAM_NOT_RUNNING();
  return socket._handle;
}

function set(socket: OptionMethods, name: SocketOption, value: number, syscall: string): void {
  checkStatus(setOption(openHandle(socket).fd, name, value), syscall);
}

function changeMembership(socket: OptionMethods, method: string, group: string, via?: string, source?: string): void {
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

function setBufferSize(socket: OptionMethods, name: SocketOption, size: number): void {
  if (size >>> 0 !== size) throw ERR_SOCKET_BAD_BUFFER_SIZE();
  checkBufferStatus(size < 2 ** 31 ? setOption(openHandle(socket).fd, name, size) : errorNumber('EINVAL'), name);
}
