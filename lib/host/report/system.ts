// What a report says of the process's limits, handles and network.

import { activeHandles } from '../../core/process/handles';
import { fs } from '../../io/fs/public';
import { os } from '../../io/os/public';

/** A container can hide /proc or the interfaces, and the rest of a report is still wanted. */
function ifAvailable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Node's name for each line of /proc/self/limits. */
const LIMITS = new Map([
  ['core file size', 'core_file_size_blocks'],
  ['data size', 'data_seg_size_bytes'],
  ['file size', 'file_size_blocks'],
  ['locked memory', 'max_locked_memory_bytes'],
  ['resident set', 'max_memory_size_bytes'],
  ['open files', 'open_files'],
  ['stack size', 'stack_size_bytes'],
  ['cpu time', 'cpu_time_seconds'],
  ['processes', 'max_user_processes'],
  ['address space', 'virtual_memory_bytes'],
]);

export function userLimits(): object {
  const text = ifAvailable(() => fs.readFileSync('/proc/self/limits', 'latin1') as string) ?? '';
  const amount = (word: string) => (word === 'unlimited' ? word : Number(word));
  const limits: Record<string, object> = {};
  for (const [, line, soft, hard] of text.matchAll(/^Max (.+?) +(\d+|unlimited) +(\d+|unlimited)/gm)) {
    const name = LIMITS.get(line);
    if (name) limits[name] = { soft: amount(soft), hard: amount(hard) };
  }
  return limits;
}

export function interfaces(): object[] {
  return Object.entries(ifAvailable(() => os.networkInterfaces()) ?? {}).flatMap(([name, addresses = []]) =>
    addresses.map((address) => ({ name, ...address })),
  );
}

interface Handle {
  address?(): string | { address?: string; port?: number } | null;
  remoteAddress?: string;
  remotePort?: number;
  pid?: number;
  send?: unknown;
}

function endpoint(host: string | undefined, port: number | undefined): object | null {
  return host === undefined ? null : { host, [host.includes(':') ? 'ip6' : 'ip4']: host, port };
}

function describe(handle: Handle): object {
  if (handle.pid !== undefined) return { type: 'process', pid: handle.pid };
  if (!handle.address) return { type: 'fs_event' };
  const local = ifAvailable(() => handle.address?.());
  if (typeof local === 'string' || local?.port === undefined) return { type: 'pipe' };
  return {
    type: handle.send ? 'udp' : 'tcp',
    localEndpoint: endpoint(local.address, local.port),
    remoteEndpoint: handle.send ? null : endpoint(handle.remoteAddress, handle.remotePort),
  };
}

/** The sockets, servers, children and watchers that keep the process running. */
export function handles(): object[] {
  return activeHandles().map((handle) => ({ ...describe(handle), is_active: true, is_referenced: true }));
}
