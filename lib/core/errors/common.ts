// The errors that many modules throw. A module's own codes live in its folder.

import { defineError } from './define';
import {
  argumentOrProperty,
  describeExpected,
  describeNumber,
  describeType,
  inspectValue,
  joinWords,
} from './describe';

export const ERR_INVALID_ARG_TYPE = defineError(
  'ERR_INVALID_ARG_TYPE',
  TypeError,
  (name: string, expected: string | readonly string[], actual: unknown) => {
    const subject = name.endsWith(' argument') ? name : `"${name}" ${argumentOrProperty(name)}`;
    return `The ${subject} must be ${describeExpected(expected)}. Received ${describeType(actual)}`;
  },
);

function describeInvalidValue(name: string, value: unknown, reason = 'is invalid'): string {
  const shown = inspectValue(value);
  return `The ${argumentOrProperty(name)} '${name}' ${reason}. Received ${shown.length > 128 ? `${shown.slice(0, 128)}...` : shown}`;
}
export const ERR_INVALID_ARG_VALUE = defineError('ERR_INVALID_ARG_VALUE', TypeError, describeInvalidValue);
/** The same code, as a RangeError. */
export const ERR_INVALID_ARG_RANGE = defineError('ERR_INVALID_ARG_VALUE', RangeError, describeInvalidValue);

export const ERR_OUT_OF_RANGE = defineError(
  'ERR_OUT_OF_RANGE',
  RangeError,
  (name: string, range: string, actual: unknown) =>
    `The value of "${name}" is out of range. It must be ${range}. Received ${describeNumber(actual)}`,
);

/** A name may be a list of alternatives. */
export const ERR_MISSING_ARGS = defineError('ERR_MISSING_ARGS', TypeError, (...names: (string | string[])[]) => {
  const quoted = names.map((name) => `"${[name].flat().join('" or "')}"`);
  return `The ${joinWords(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
});

export const ERR_INVALID_RETURN_VALUE = defineError(
  'ERR_INVALID_RETURN_VALUE',
  TypeError,
  (expected: string, name: string, actual: unknown) =>
    `Expected ${expected} to be returned from the "${name}" function but got ${describeType(actual)}.`,
);

export const ERR_INCOMPATIBLE_OPTION_PAIR = defineError(
  'ERR_INCOMPATIBLE_OPTION_PAIR',
  TypeError,
  (first: string, second: string) => `Option "${first}" cannot be used in combination with option "${second}"`,
);

export const ERR_INVALID_THIS = defineError(
  'ERR_INVALID_THIS',
  TypeError,
  (type: string) => `Value of "this" must be of type ${type}`,
);
export const ERR_ILLEGAL_CONSTRUCTOR = defineError('ERR_ILLEGAL_CONSTRUCTOR', TypeError, 'Illegal constructor');
export const ERR_CONSTRUCT_CALL_REQUIRED = defineError(
  'ERR_CONSTRUCT_CALL_REQUIRED',
  TypeError,
  (message: string) => message,
);
export const ERR_INVALID_STATE = defineError('ERR_INVALID_STATE', Error, (what: string) => `Invalid state: ${what}`);
export const ERR_METHOD_NOT_IMPLEMENTED = defineError(
  'ERR_METHOD_NOT_IMPLEMENTED',
  Error,
  (name: string) => `The ${name} method is not implemented`,
);
export const ERR_UNKNOWN_ENCODING = defineError(
  'ERR_UNKNOWN_ENCODING',
  TypeError,
  (encoding: unknown) => `Unknown encoding: ${typeof encoding === 'string' ? encoding : inspectValue(encoding)}`,
);
export const ERR_UNKNOWN_SIGNAL = defineError(
  'ERR_UNKNOWN_SIGNAL',
  TypeError,
  (name: unknown) => `Unknown signal: ${name}`,
);

/** For a part of Node's API that gyre lacks. docs/compatibility.md lists each. */
export const ERR_NOT_IMPLEMENTED = defineError(
  'ERR_NOT_IMPLEMENTED',
  Error,
  (feature: string) => `${feature} is not implemented in gyre`,
);

export class AbortError extends Error {
  code = 'ABORT_ERR';
  override name = 'AbortError';

  constructor(message = 'The operation was aborted', options?: ErrorOptions) {
    super(message, options);
  }
}
