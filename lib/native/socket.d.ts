// Generated from src/bindings/net/socket.cc by `make declarations`. Do not edit.
// A function that returns a number gives a negative errno if it fails.

import type { Narrowed } from './common';
import type { Path } from './fs';
import type { ResourceId } from './resource';

export const enum SocketOption {
  ReuseAddress = 0,
  ReusePort = 1,
  Ipv6Only = 2,
  NoDelay = 3,
  KeepAlive = 4,
  KeepAliveDelay = 5,
  KeepAliveInterval = 6,
  KeepAliveCount = 7,
  TypeOfService = 8,
  ReceiveBuffer = 9,
  SendBuffer = 10,
  Broadcast = 11,
  Ttl = 12,
  MulticastTtl = 13,
  MulticastLoopback = 14,
}
/** The version is 0 for a Unix socket, whose address is its path. */
export type SocketName = [address: string, ipVersion: number, port: number];
/** 4, 6, or 0 for text that is not an IP address. */
export function ipVersion(text: string): number;
/** The shortest form, without a zone. */
export function canonicalIp(text: string): string | undefined;
/** Returns a descriptor that the caller owns. Version 0 makes a Unix socket. */
export function open(ipVersion: number, datagram: boolean): number;
export function duplicate(fd: number): number;
export function close(fd: number): void;
export function descriptorType(fd: number): Narrowed<string, 'tcp' | 'udp' | 'pipe' | 'tty' | 'file' | 'unknown'>;
export function setNonblocking(fd: number): number;
export function setOption(fd: number, option: SocketOption, value: number): number;
export function option(fd: number, option: SocketOption): number;
export function resetOnClose(fd: number): number;
/** Lets everyone read or write the file of a Unix socket. */
export function shareFile(fd: number, readable: boolean, writable: boolean): number;
/** With no port, `host` is the path of a Unix socket. */
export function bind(fd: number, host: string, port: number | undefined, reuseAddress: boolean): number;
/** Returns a descriptor that the caller owns, and whether a service manager opened it. */
export function openBound(
  host: string,
  port: number | undefined,
  datagram: boolean,
  reuseAddress: boolean,
  reusePort: boolean,
  ipv6Only: boolean,
): [fd: number, isActivated: boolean];
/** Takes over `fd`, even if it fails. Returns a stream, which will get a Connect event. */
export function connect(fd: number, host: string, port: number | undefined): ResourceId;
/** Takes over `fd`, even if it fails, and removes `file` when closed. `onAccept` gets a stream or an errno. */
export function listen(
  fd: number,
  backlog: number,
  file: Path | undefined,
  onAccept: (stream: ResourceId) => void,
): ResourceId;
/** While a listener is not accepting, connections wait in the kernel's queue. */
export function setAccepting(listener: ResourceId, accepting: boolean): void;
export function localName(fd: number): number | SocketName;
export function peerName(fd: number): number | SocketName;
/** How many bytes have arrived, and wait in the kernel. */
export function unreadBytes(fd: number): number;
