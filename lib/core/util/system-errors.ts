import { ERR_OUT_OF_RANGE } from '../errors/common';
import { errnoError, errorName, systemErrors } from '../errors/system';
import { checkNumber, checkOneOf } from '../errors/validate';
import { lazy } from '../library/lazy';

const os = lazy(() => require(import('../../io/os/constants')));

// As a shell reports a process that a signal ended.
const SIGNAL_EXIT_BASE = 128;

function checkErrno(errno: unknown): asserts errno is number {
  checkNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw ERR_OUT_OF_RANGE('err', 'a negative integer', errno);
}

export function getSystemErrorMap(): Map<number, [string, string]> {
  return new Map(Array.from(systemErrors(), ([errno, entry]) => [errno, [...entry]]));
}

export function getSystemErrorName(errno: unknown): string {
  checkErrno(errno);
  return errorName(errno);
}

export function getSystemErrorMessage(errno: unknown): string {
  checkErrno(errno);
  return systemErrors().get(errno)?.[1] ?? errorName(errno);
}

export function convertProcessSignalToExitCode(signalCode: unknown): number {
  checkOneOf(signalCode, 'signalCode', Object.keys(os().signals));
  return SIGNAL_EXIT_BASE + (os().signals[signalCode] as number);
}

export function _errnoException(errno: unknown, syscall: string, detail?: string): Error {
  checkErrno(errno);
  return errnoError(errno, syscall, detail);
}

export function _exceptionWithHostPort(
  errno: unknown,
  syscall: string,
  address?: string,
  port?: number,
  local?: string,
): Error {
  const remote = port ? `${address}:${port}` : (address ?? '');
  const error = _errnoException(errno, syscall, local ? `${remote} - Local (${local})` : remote);
  return Object.assign(error, { address }, port ? { port } : {});
}
