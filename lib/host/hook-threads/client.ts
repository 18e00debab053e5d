// Starts hook threads, and asks them.

import { lazy } from '../../core/library/lazy';
import { toTransfers } from '../../core/messaging/clone';
import { Endpoint } from '../../core/messaging/endpoint';
import { thread } from '../../core/process/thread';
import type { Transfers } from '../../native/clone';
import { join, postTo } from '../../native/port';
import { ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED, ERR_LOADER_THREAD_ENDED } from '../modules/errors';
import { HOOK_THREAD_NAME, hookThread, type Loaded, type Resolved } from '../modules/hooks';
import { exit } from '../process/lifecycle';
import { unpackThrown } from '../worker/thrown';
import { Worker } from '../worker/worker';
import type { Question, Registered, Reply, Request, Start } from './protocol';

// A thread that runs out of memory cannot say so.
const LIFE_CHECK_MS = 200;

const inbox = lazy(() => {
  const address = `hook replies ${thread.id}`;
  return { address, endpoint: new Endpoint(join(address), { onReadable() {} }) };
});

const warnOfGlobalPreload = lazy(() => {
  process.emitWarning('`globalPreload` has been removed; use `initialize` instead.', 'UnsupportedWarning');
  return true;
});

/** What each hook thread sets when it has replied, by its address. */
const signals = new Map<string, Int32Array>();
let newest: string | undefined;
let started = 0;

function ask(address: string, { step, input, context }: Question, transfers?: Transfers): unknown {
  const known = signals.get(address);
  const done = known ?? new Int32Array(new SharedArrayBuffer(4));
  Atomics.store(done, 0, 0);
  const request = { step, input, context, replyTo: inbox().address, done: known ? undefined : done } as Request;
  let isAlive = postTo(address, request, transfers);
  signals.set(address, done);
  // The wake-up for the last reply may come late, so only the value counts.
  while (isAlive && Atomics.load(done, 0) === 0) {
    if (Atomics.wait(done, 0, 0, LIFE_CHECK_MS) === 'timed-out') isAlive = postTo(address, null);
  }
  if (Atomics.load(done, 0) === 0) throw ERR_LOADER_THREAD_ENDED();
  const reply = inbox().endpoint.take() as Reply;
  if ('thrown' in reply) throw unpackThrown(reply.thrown);
  if ('neverSettles' in reply) throw ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED();
  return 'value' in reply ? reply.value : exit(reply.exitCode);
}

/** From now on, this thread's imports go through the hooks at `address`. */
export function connect(address: string): void {
  newest = address;
  hookThread.resolve = (input, context) => ask(address, { step: 'resolve', input, context }) as Resolved;
  hookThread.load = (input, context) => ask(address, { step: 'load', input, context }) as Loaded;
}

export function addHookThread(
  specifier: string,
  parentURL: string,
  data?: unknown,
  transferList: unknown[] = [],
): void {
  const transfers = toTransfers(transferList);
  const address = `hooks ${thread.id} ${started++}`;
  const workerData: Start = { end: join(address), previous: newest };
  const worker = new Worker('', { eval: true, name: HOOK_THREAD_NAME, workerData });
  try {
    const question: Question = { step: 'register', input: specifier, context: { parentURL, data } };
    if ((ask(address, question, transfers) as Registered).needsGlobalPreload) warnOfGlobalPreload();
  } catch (error) {
    worker.on('error', () => {}).terminate();
    throw error;
  }
  worker.on('exit', exit).unref();
  connect(address);
}
