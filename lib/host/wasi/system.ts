// WASI's system calls that are not about files.

import { Buffer } from '../../core/buffer/buffer';
import { randomFillSync } from '../../io/crypto/random';
import { errorNumber, fail, type Memory } from './abi';
import type { Descriptors } from './descriptors';

const SUBSCRIPTION_SIZE = 48;
const EVENT_SIZE = 32;
const ABSOLUTE_TIME = 1;

const cpuTime = ({ user, system }: NodeJS.CpuUsage) => BigInt(user + system) * 1000n;
/** In nanoseconds, by WASI's numbers, with their resolutions. */
const CLOCKS: [read: () => bigint, resolution: number][] = [
  [() => BigInt(Date.now()) * 1_000_000n, 1_000_000],
  [() => process.hrtime.bigint(), 1],
  [() => cpuTime(process.cpuUsage()), 1000],
  [() => cpuTime(process.threadCpuUsage()), 1000],
];
const clock = (id: number) => CLOCKS[id] ?? fail('EINVAL');

export function systemCalls(files: Descriptors, memory: () => Memory, args: string[], environment: string[]) {
  const encode = (texts: string[]) => texts.map((text) => Buffer.from(`${text}\0`));

  const sizesOf = (texts: string[]) => (count: number, size: number) => {
    memory().set32(count, texts.length);
    memory().set32(size, Buffer.concat(encode(texts)).length);
  };

  const copyOf = (texts: string[]) => (pointers: number, start: number) => {
    let address = start;
    for (const [i, bytes] of encode(texts).entries()) {
      memory().set32(pointers + 4 * i, address);
      address += bytes.copy(memory().bytes(address, bytes.length));
    }
  };

  /** A descriptor always counts as ready, since reading or writing it waits. */
  function readSubscription(bytes: Buffer): { bytes: Buffer; wait: number; error: number } {
    const subject = bytes.readUInt32LE(16);
    try {
      if (bytes[8] !== 0) return { bytes, wait: files.get(subject) && 0, error: 0 };
      const now = clock(subject)[0]();
      return { bytes, wait: Number(bytes.readBigUInt64LE(24) - (bytes[40] & ABSOLUTE_TIME ? now : 0n)), error: 0 };
    } catch (error) {
      return { bytes, wait: 0, error: errorNumber(error) ?? 0 };
    }
  }

  const noSocket = (fd: number) => files.get(fd) && fail('ENOTSOCK');

  return {
    args_sizes_get: sizesOf(args),
    args_get: copyOf(args),
    environ_sizes_get: sizesOf(environment),
    environ_get: copyOf(environment),
    clock_res_get: (id: number, result: number) => memory().set64(result, clock(id)[1]),
    clock_time_get: (id: number, _precision: bigint, result: number) => memory().set64(result, clock(id)[0]()),
    random_get: (address: number, length: number) => void randomFillSync(memory().bytes(address, length)),
    sched_yield() {},
    proc_raise: () => fail('ENOSYS'),
    poll_oneoff(from: number, into: number, count: number, result: number) {
      if (count === 0) fail('EINVAL');
      const all = Buffer.from(memory().bytes(from, count * SUBSCRIPTION_SIZE));
      const wanted = Array.from({ length: count }, (_, i) => readSubscription(all.subarray(i * SUBSCRIPTION_SIZE)));
      const shortest = wanted.reduce((least, { wait }) => Math.min(least, wait), Infinity);
      if (shortest > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, shortest / 1e6);
      const ready = wanted.filter(({ wait }) => wait <= shortest || wait <= 0);
      for (const [i, { bytes, error }] of ready.entries()) {
        const event = memory()
          .bytes(into + i * EVENT_SIZE, EVENT_SIZE)
          .fill(0);
        bytes.copy(event, 0, 0, 8);
        event.writeUInt16LE(error, 8);
        event[10] = bytes[8];
      }
      memory().set32(result, ready.length);
    },
    sock_accept: noSocket,
    sock_recv: noSocket,
    sock_send: noSocket,
    sock_shutdown: noSocket,
  };
}
