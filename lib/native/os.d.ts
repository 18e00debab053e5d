// Generated from src/bindings/os.cc by `make declarations`. Do not edit.

import type { Narrowed } from './common';

export interface Cpu {
  model: string;
  speed: number;
  times: { user: number; nice: number; sys: number; idle: number; irq: number };
}
export interface InterfaceAddress {
  name: string;
  address: string;
  netmask: string;
  family: Narrowed<string, 'IPv4' | 'IPv6'>;
  mac: string;
  internal: boolean;
  cidr: string;
  scopeid?: number;
}
export function kernel(): { type: string; release: string; version: string; machine: string };
export function hostname(): string;
export function uptime(): number;
export function loadAverages(): number[];
export function cpus(): Cpu[];
export function availableParallelism(): number;
export function freeMemory(): number;
export function totalMemory(): number;
export function interfaceAddresses(): InterfaceAddress[];
export function user(): { uid: number; gid: number; username: string; homedir: string; shell?: string };
export function homeDirectory(): string;
export function priority(pid: number): number;
export function setPriority(pid: number, priority: number): void;
