import type { CpuInfo, NetworkInterfaceInfo } from 'node:os';

export function kernel(): { type: string; release: string; version: string; machine: string };
export function hostname(): string;
export function uptime(): number;
export function loadAverages(): number[];
export function cpus(): CpuInfo[];
export function availableParallelism(): number;
export function freeMemory(): number;
export function totalMemory(): number;
export function interfaceAddresses(): (NetworkInterfaceInfo & { name: string })[];
export function user(): { uid: number; gid: number; username: string; homedir: string; shell?: string };
export function homeDirectory(): string;
export function priority(pid: number): number;
export function setPriority(pid: number, priority: number): void;
