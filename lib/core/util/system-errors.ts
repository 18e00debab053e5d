import { ERR_OUT_OF_RANGE } from '../errors/common';
import { errnoError, errorName, systemErrors } from '../errors/system';
import { checkNumber } from '../errors/validate';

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
