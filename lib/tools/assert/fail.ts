// What every assertion shares: the settings of its Assert instance, and how it fails.

import { format } from '../../core/util/inspect';
import { isError } from '../../core/util/kind';
import { AssertionError, type DiffStyle, type Failure } from './assertion-error';
import { ERR_AMBIGUOUS_ARGUMENT } from './errors';

export interface Settings {
  diff?: DiffStyle;
  skipPrototype?: boolean;
}

export const kSettings = Symbol('settings');

/** The `this` of an assertion. Detached from its instance, an assertion has the default settings. */
export type Owner = { [kSettings]?: Settings } | undefined;

export function failureOf(owner: Owner, failure: Failure, generatedMessage?: boolean): AssertionError {
  const error = new AssertionError({ ...failure, diff: owner?.[kSettings]?.diff });
  if (generatedMessage !== undefined) error.generatedMessage = generatedMessage;
  return error;
}

/** The caller's message is an error to throw, a function of the two values, or a format with its arguments. */
function customMessage([message, ...rest]: unknown[], { actual, expected }: Failure): unknown {
  if (typeof message === 'string') return format(message, ...rest);
  const isFunction = typeof message === 'function';
  if (!isFunction && !isError(message)) return message ?? undefined;
  if (rest.length > 0) {
    const form = isFunction
      ? `with function "${message.name || 'anonymous'}"`
      : `was passed as error object "${message}"`;
    throw ERR_AMBIGUOUS_ARGUMENT('message', `The error message ${form} has trailing arguments that would be ignored.`);
  }
  if (!isFunction) throw message;
  try {
    const made = message(actual, expected);
    return typeof made === 'string' ? made : undefined;
  } catch {
    return undefined; // The failed assertion matters more than its message.
  }
}

/** `describe` words the failure if the caller gave no message. */
export function raise(
  owner: Owner,
  failure: Failure,
  messageArguments: unknown[],
  describe?: () => string | undefined,
): never {
  const message = customMessage(messageArguments, failure);
  throw failureOf(owner, { ...failure, message: message ?? describe?.() }, !message);
}
