import { defineError } from '../../core/errors/define';
import { type SystemError, systemErrors } from '../../core/errors/system';

const ERR_SYSTEM_ERROR = defineError(
  'ERR_SYSTEM_ERROR',
  Error,
  (detail: string) => `A system error occurred: ${detail}`,
);

/** Makes a native call, and reports its failure the way node:os does. */
export function askSystem<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { errno, code, syscall } = error as SystemError;
    if (syscall === undefined) throw error;
    const message = systemErrors().get(errno)?.[1];
    const failure = ERR_SYSTEM_ERROR(`${syscall} returned ${code} (${message})`);
    Object.defineProperty(failure, 'name', { value: 'SystemError', writable: true, configurable: true });
    throw Object.assign(failure, { info: { errno, code, message, syscall }, errno, syscall });
  }
}
