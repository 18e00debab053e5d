import { defineError } from '../errors/define';

export const ERR_ASYNC_CALLBACK = defineError(
  'ERR_ASYNC_CALLBACK',
  TypeError,
  (name: string) => `${name} must be a function`,
);
export const ERR_ASYNC_TYPE = defineError(
  'ERR_ASYNC_TYPE',
  TypeError,
  (type: string) => `Invalid name for async "type": ${type}`,
);
export const ERR_INVALID_ASYNC_ID = defineError(
  'ERR_INVALID_ASYNC_ID',
  RangeError,
  (name: string, id: unknown) => `Invalid ${name} value: ${id}`,
);

/** A full stack is the program's error, not that of the hook which happened to meet it. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message === 'Maximum call stack size exceeded';
}
