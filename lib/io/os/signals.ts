// The names and numbers of signals.

import { ERR_UNKNOWN_SIGNAL } from '../../core/errors/common';
import { checkOneOf } from '../../core/errors/validate';
import { signals } from './constants';

// As a shell reports a process that a signal ended.
const SIGNAL_EXIT_BASE = 128;

/** A signal may have several: SIGABRT and SIGIOT are one. */
export function namesOf(number: number): string[] {
  return Object.keys(signals).filter((name) => signals[name] === number);
}

export function signalName(number: number): string | undefined {
  return namesOf(number)[0];
}

/** From a name in any case, or a number that has a name. */
export function signalNumber(signal: unknown): number {
  if (typeof signal === 'number' && signalName(signal)) return signal;
  const number = typeof signal === 'string' ? signals[signal.toUpperCase()] : undefined;
  if (typeof number !== 'number') throw ERR_UNKNOWN_SIGNAL(signal);
  return number;
}

export function convertProcessSignalToExitCode(signalCode: unknown): number {
  checkOneOf(signalCode, 'signalCode', Object.keys(signals));
  return SIGNAL_EXIT_BASE + (signals[signalCode] as number);
}
