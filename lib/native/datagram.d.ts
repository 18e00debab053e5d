// Generated from src/bindings/net/datagram.cc by `make declarations`. Do not edit.
// Each function gives a negative errno if it fails.

import type { Bytes } from './common';
import type { ResourceId } from './resource';

/** Takes over a bound UDP socket, even if it fails. `onStatus` gets an errno, or 0 when send() may be tried again. */
export function open(
  fd: number,
  sharedWithOtherProcesses: boolean,
  onMessage: (bytes: ArrayBuffer, ip: string, ipVersion: number, port: number) => void,
  onStatus: (status: number) => void,
): ResourceId;
/** Returns the size. With no `ip` it goes to the connected peer. After EAGAIN, `onStatus` will be called. */
export function send(id: ResourceId, bytes: Bytes, ip: string | undefined, port: number): number;
/** With no `ip`, disconnects. */
export function connect(id: ResourceId, ip: string | undefined, port: number): number;
/** An empty `via` lets the system choose the interface; an empty `source` means every source. */
export function setMembership(fd: number, member: boolean, group: string, via: string, source: string): number;
export function setMulticastInterface(fd: number, via: string): number;
