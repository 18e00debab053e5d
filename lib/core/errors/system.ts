// Errors made from a negative errno. (A failed Result from C++ is thrown in the style of fs.)

import { table } from '../../native/system-errors';
import { lazy } from '../library/lazy';
import { newError } from './stack';

export type SystemError = Error & { errno: number; code: string; syscall: string; address?: string; port?: number };

/** By negative errno. */
export const systemErrors = lazy(
  () => new Map(table().map(([errno, name, description]) => [errno, [name, description] as [string, string]])),
);

export function errorName(errno: number): string {
  return systemErrors().get(errno)?.[0] ?? `Unknown system error ${errno}`;
}

/** The negative errno for a name such as "EPIPE". */
export function errorNumber(name: string): number {
  for (const [errno, [known]] of systemErrors()) if (known === name) return errno;
  throw new RangeError(`Unknown system error ${name}`);
}

/** "read ECONNRESET", followed by `detail`. */
export function errnoError(errno: number, syscall: string, detail?: string): SystemError {
  const code = errorName(errno);
  const error = newError(Error, detail ? `${syscall} ${code} ${detail}` : `${syscall} ${code}`, errnoError);
  return Object.assign(error, { errno, code, syscall });
}
errnoError.prototype = Error.prototype;
