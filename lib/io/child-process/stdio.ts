// The `stdio` option.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { type Command, Slot } from '../../native/child';
import type { SpawnRequest } from './command';
import { ERR_INVALID_SYNC_FORK_INPUT, ERR_IPC_ONE_PIPE } from './errors';

interface Shareable {
  fd?: unknown;
  handle?: Shareable | null;
  _handle?: Shareable | null;
}

export interface StdioPlan {
  /** As the caller gave them, with at least three. */
  entries: unknown[];
  slots: number[];
  /** The slot of the IPC channel, or -1. */
  ipc: number;
}

export function expandStdio(stdio: unknown): unknown[] {
  if (Array.isArray(stdio)) return stdio;
  if (stdio === 'pipe' || stdio === 'overlapped' || stdio === 'ignore' || stdio === 'inherit')
    return [stdio, stdio, stdio];
  throw ERR_INVALID_ARG_VALUE('stdio', stdio);
}

function toSlot(entry: unknown, position: number): number {
  if (entry === undefined || entry === null) return position < 3 ? Slot.Pipe : Slot.Ignore;
  if (entry === 'pipe' || entry === 'overlapped' || entry === 'ipc') return Slot.Pipe;
  if (entry === 'ignore') return Slot.Ignore;
  if (entry === 'inherit') return position;
  if (typeof entry === 'number') return entry < 0 ? Slot.Pipe : entry | 0;
  if (typeof entry === 'string' || ArrayBuffer.isView(entry)) throw ERR_INVALID_SYNC_FORK_INPUT(entry);
  const owner = entry as Shareable;
  const fd = [owner.fd, owner.handle?.fd, owner._handle?.fd].find((each) => typeof each === 'number' && each >= 0);
  if (fd === undefined) throw ERR_INVALID_ARG_VALUE('stdio', entry);
  return fd as number;
}

export function planStdio(stdio: unknown): StdioPlan {
  const entries = [...expandStdio(stdio || 'pipe')];
  while (entries.length < 3) entries.push(undefined);
  const ipc = entries.indexOf('ipc');
  if (ipc !== entries.lastIndexOf('ipc')) throw ERR_IPC_ONE_PIPE();
  return { entries, slots: entries.map(toSlot), ipc };
}

export function toCommand(request: SpawnRequest, stdio: number[]): Command {
  const id = (given: number | null | undefined) => (given == null ? undefined : given >>> 0);
  return {
    file: request.file,
    args: request.args ?? [],
    envPairs: request.envPairs,
    cwd: request.cwd || undefined,
    stdio,
    detached: Boolean(request.detached),
    uid: id(request.uid),
    gid: id(request.gid),
  };
}
