// How a program ends.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkInteger } from '../../core/errors/validate';
import { optionEnabled } from '../../core/library/options';
import { runLastMicrotasks } from '../../core/loop/ticks';
import { debugging } from '../../core/process/debugging';
import { processEvents } from '../../core/process/emitter';
import { closedAtNaturalEnd, closeOwned } from '../../core/process/handles';
import { flush as flushCompileCache } from '../../native/compile-cache';
import * as native from '../../native/loop';
import { leaveNetwork, settleStdio } from './stdio';

export const ending = {
  begun: false,
  code: undefined as number | undefined,
  /** While the program's handlers have an error that nothing caught. To exit from there is to crash. */
  isHandlingUncaught: false,
};

const whenEmpty: (() => void)[] = [];
const whenOutOfWork: (() => void)[] = [];

export function setExitCode(given: unknown): void {
  if (given === undefined || given === null) {
    ending.code = undefined;
    return;
  }
  const code = typeof given === 'string' && given !== '' ? Number(given) : given;
  if (typeof given === 'string' && Number.isNaN(code)) throw ERR_INVALID_ARG_TYPE('code', 'number', given);
  checkInteger(code, 'code');
  ending.code = code | 0;
}

/** Emits 'exit', the first time it is called. */
export function announceExit(): void {
  if (ending.begun) return;
  ending.begun = true;
  processEvents.emit('exit', ending.code ?? 0);
}

/** Ends the realm with no event, once what was written to stdout and stderr has been delivered. */
export function reallyExit(status?: number): never {
  debugging.beforeEnd?.(false);
  leaveNetwork(ending.isHandlingUncaught);
  settleStdio();
  flushCompileCache();
  native.stop(Number(status) | 0);
  debugging.afterStop?.();
  // V8 acts on the request at the next loop or call.
  for (;;);
}

export function exit(code?: unknown): void {
  if (code !== undefined) setExitCode(code);
  announceExit();
  if (optionEnabled('--trace-exit')) require(import('./crash-report')).reportExit(ending.code ?? 0);
  // Packages such as signal-exit replace it.
  (process as unknown as { reallyExit: typeof reallyExit }).reallyExit(ending.code ?? 0);
}

/** Runs `task` just before 'exit' if the program ends by running out of work. It may set `process.exitCode`. */
export function onOutOfWork(task: () => void): void {
  whenOutOfWork.push(task);
}

/** Runs `task` each time that the loop empties, before 'beforeExit'. It may give the loop more work. */
export function onEmptyLoop(task: () => void): void {
  whenEmpty.push(task);
}

export function onIdle(): void {
  for (const task of whenEmpty) task();
  processEvents.emit('beforeExit', ending.code ?? 0);
}

export function onFinish(): void {
  try {
    for (const task of whenOutOfWork) task();
    announceExit();
    runLastMicrotasks();
    for (const id of closedAtNaturalEnd) closeOwned(id);
  } catch (error) {
    require(import('./uncaught')).triggerUncaught(error);
  }
  reallyExit(ending.code);
}
