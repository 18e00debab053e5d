import type { NetworkInterfaceInfo } from 'node:os';
import { Buffer } from '../../core/buffer/buffer';
import { normalizeEncoding } from '../../core/buffer/encoding';
import { checkInt32 } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import * as native from '../../native/os';
import { priority } from './constants';
import { askSystem } from './errors';

const kernel = lazy(() => askSystem(native.kernel));

function tmpdir(): string {
  const { env } = process;
  const path = env.TMPDIR || env.TMP || env.TEMP || '/tmp';
  return path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path;
}

/** Each of these functions also stands for its value: `${os.hostname}`. */
export const facts = {
  arch: () => process.arch,
  availableParallelism: () => native.availableParallelism(),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => native.freeMemory(),
  homedir: () => askSystem(native.homeDirectory),
  hostname: () => askSystem(native.hostname),
  machine: () => kernel().machine,
  platform: () => process.platform,
  release: () => kernel().release,
  tmpdir,
  totalmem: () => native.totalMemory(),
  type: () => kernel().type,
  uptime: () => askSystem(native.uptime),
  version: () => kernel().version,
};
for (const fact of Object.values(facts)) Object.assign(fact, { [Symbol.toPrimitive]: () => fact() });

export const cpus = () => native.cpus();
export const loadavg = () => native.loadAverages();

export function networkInterfaces(): Record<string, NetworkInterfaceInfo[]> {
  const byName = new Map<string, NetworkInterfaceInfo[]>();
  for (const { name, ...address } of askSystem(native.interfaceAddresses))
    byName.getOrInsert(name, []).push(address as NetworkInterfaceInfo);
  return Object.fromEntries(byName);
}

export function userInfo(options?: { encoding?: string } | null) {
  const encoding = options?.encoding;
  const encode = (text: string) =>
    encoding === 'buffer' ? Buffer.from(text) : Buffer.from(text).toString(normalizeEncoding(encoding));
  const { uid, gid, username, homedir, shell } = askSystem(native.user);
  return {
    __proto__: null,
    uid,
    gid,
    username: encode(username),
    homedir: encode(homedir),
    shell: shell === undefined ? null : encode(shell),
  };
}

export function getPriority(pid: unknown = 0): number {
  checkInt32(pid, 'pid');
  return askSystem(() => native.priority(pid));
}

export function setPriority(first: unknown, second?: unknown): void {
  const [pid, value] = second === undefined ? [0, first] : [first, second];
  checkInt32(pid, 'pid');
  checkInt32(value, 'priority', priority.PRIORITY_HIGHEST, priority.PRIORITY_LOW);
  askSystem(() => native.setPriority(pid, value));
}
