// Errors that nothing caught.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { type AnyFunction, checkFunction } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { optionEnabled } from '../../core/library/options';
import { debugging } from '../../core/process/debugging';
import { processEvents } from '../../core/process/emitter';
import { thread } from '../../core/process/thread';
import { abort } from '../../native/process';
import { ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET } from './errors';
import { announceExit, ending, reallyExit } from './lifecycle';
import { parent } from './parent';

export type Origin = 'uncaughtException' | 'unhandledRejection';

const enum Status {
  Uncaught = 1,
  NoHandlerFunction = 6,
  HandlerFailed = 7,
}

const report = lazy(() => require(import('./crash-report')));

let capture: AnyFunction | null = null;
const addedCaptures: AnyFunction[] = [];

export function setUncaughtExceptionCaptureCallback(fn: unknown): void {
  if (fn !== null && typeof fn !== 'function') throw ERR_INVALID_ARG_TYPE('fn', ['Function', 'null'], fn);
  if (fn !== null && capture !== null) throw ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET();
  capture = fn as AnyFunction | null;
}

export function addUncaughtExceptionCaptureCallback(fn: unknown): void {
  checkFunction(fn, 'fn');
  addedCaptures.unshift(fn);
}

export function hasUncaughtExceptionCaptureCallback(): boolean {
  return capture !== null;
}

/** Says whether the program dealt with the error. It is `process._fatalException`, which monitoring agents wrap. */
export function offerToProgram(error: unknown, fromPromise: boolean): boolean {
  const origin: Origin = fromPromise ? 'unhandledRejection' : 'uncaughtException';
  processEvents.emit('uncaughtExceptionMonitor', error, origin);
  if (capture === null) {
    return addedCaptures.some((each) => each(error) === true) || processEvents.emit('uncaughtException', error, origin);
  }
  capture(error);
  return true;
}

function die(error: unknown, excerpt: string, status: Status): never {
  if (thread.isMain) report().reportCrash(error, excerpt);
  debugging.onCrash?.(error);
  reallyExit(status);
}

/** Returns only if the program deals with the error. `excerpt` is the line that threw, if that is known. */
export function triggerUncaught(error: unknown, origin: Origin = 'uncaughtException', excerpt = ''): void {
  const isCaptured = capture !== null || addedCaptures.length > 0;
  if (thread.isMain && !isCaptured && optionEnabled('--abort-on-uncaught-exception')) {
    report().reportCrash(error, excerpt);
    abort();
  }
  const offer = (process as { _fatalException?: unknown })._fatalException;
  if (typeof offer !== 'function') die(error, excerpt, Status.NoHandlerFunction);
  let fatal = error;
  try {
    ending.isHandlingUncaught = true;
    if (offer.call(process, error, origin === 'unhandledRejection')) return;
  } catch (second) {
    if (thread.isMain) die(second, '', Status.HandlerFailed);
    fatal = second;
  } finally {
    ending.isHandlingUncaught = false;
  }
  parent?.report(fatal);
  try {
    if (!ending.begun) ending.code = Status.Uncaught;
    announceExit();
  } catch {
    // The first error is the one to report.
  }
  die(error, excerpt, ending.code ?? Status.Uncaught);
}

export function onUncaught(error: unknown, excerpt: string): void {
  triggerUncaught(error, 'uncaughtException', excerpt);
}
