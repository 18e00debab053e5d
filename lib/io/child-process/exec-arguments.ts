// What the blocking and the asynchronous exec functions have in common.

import { type AnyFunction, checkFunction, checkObject, checkString } from '../../core/errors/validate';
import { checkNoNull, type Options, ownOptions } from './command';

export const MAX_BUFFER = 1024 * 1024;

/** `[args][, options][, callback]`, where any may also be null or undefined. */
export function parseExecArguments(given: unknown[]): { args: unknown[]; options: object; callback?: AnyFunction } {
  const rest = [...given];
  const args = rest[0] == null || Array.isArray(rest[0]) ? ((rest.shift() as unknown[] | undefined) ?? []) : [];
  const options = typeof rest[0] === 'function' ? {} : (rest.shift() ?? {});
  checkObject(options, 'options');
  const callback = rest[0] ?? undefined;
  if (callback !== undefined) checkFunction(callback, 'callback');
  return { args, options, callback };
}

export function shellOptions(command: unknown, given: unknown): Options {
  checkString(command, 'command');
  checkNoNull(command, 'command');
  const options = ownOptions(given);
  if (typeof options.shell !== 'string') options.shell = true;
  return options;
}
