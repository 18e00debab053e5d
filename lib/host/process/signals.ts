// Sending signals, and catching those that `process` has a listener for.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { errnoError } from '../../core/errors/system';
import { debugging } from '../../core/process/debugging';
import { processEvents } from '../../core/process/emitter';
import { thread } from '../../core/process/thread';
import { signals } from '../../io/os/constants';
import { namesOf, signalNumber } from '../../io/os/signals';
import * as native from '../../native/process';
import { close, type ResourceId } from '../../native/resource';

const ENDING = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGABRT', 'SIGKILL', 'SIGUSR2', 'SIGTERM'].map((name) => signals[name]);

const watches = new Map<number, ResourceId>();
const interceptors = new Map<number, () => void>();

export function startCatching(name: string): void {
  const number = signals[name];
  if (number === undefined || watches.has(number) || !thread.isMain) return;
  const id = native.watchSignal(number, () => {
    const interceptor = interceptors.get(number);
    if (interceptor) interceptor();
    else for (const each of namesOf(number)) processEvents.emit(each, each, number);
  });
  if (id < 0) throw errnoError(id, 'uv_signal_start');
  watches.set(number, id);
}

export function stopCatchingIfUnheard(name: string): void {
  const number = signals[name] ?? 0;
  const id = watches.get(number);
  if (id === undefined || interceptors.has(number)) return;
  if (namesOf(number).some((each) => processEvents.listenerCount(each) > 0)) return;
  watches.delete(number);
  close(id);
}

/** Calls `interceptor` in place of the signal's listeners, until the returned function is called. */
export function interceptSignal(name: string, interceptor: () => void): () => void {
  const number = signalNumber(name);
  interceptors.set(number, interceptor);
  startCatching(name);
  return () => {
    interceptors.delete(number);
    stopCatchingIfUnheard(name);
  };
}

let onSent: (() => void) | undefined;

/** Has process.kill() run `task` before it returns. */
export function afterSendingSignal(task: () => void): void {
  onSent = task;
}

export function kill(given: unknown, signal?: unknown): true {
  const pid = typeof given === 'string' && given.trim() !== '' ? Number(given) : given;
  if (typeof pid !== 'number' || pid !== (pid | 0)) throw ERR_INVALID_ARG_TYPE('pid', 'number', given);
  const number = typeof signal === 'number' && signal === (signal | 0) ? signal : signalNumber(signal || 'SIGTERM');
  const endsThisProcess = (pid === process.pid || pid === 0) && ENDING.includes(number) && !watches.has(number);
  if (endsThisProcess) debugging.beforeEnd?.(true);
  const status = (process as unknown as { _kill: typeof native.sendSignal })._kill(pid, number);
  onSent?.();
  if (status) throw errnoError(status, 'kill');
  return true;
}
