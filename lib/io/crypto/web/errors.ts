import { defineError } from '../../../core/errors/define';
import { DOMException } from '../../../core/errors/dom-exception';

function named(name: string): (message: string, cause?: unknown) => Error {
  return (message, cause) => new DOMException(message, cause === undefined ? name : { name, cause }) as Error;
}

export const dataError = named('DataError');
export const invalidAccess = named('InvalidAccessError');
export const notSupported = named('NotSupportedError');
export const operationError = named('OperationError');
export const syntaxError = named('SyntaxError');

export function operationFailed(cause: unknown): Error {
  if (cause instanceof DOMException) return cause as Error;
  return operationError('The operation failed for an operation-specific reason', cause);
}

// What Web IDL's conversions throw: always a TypeError, with a message that says where.
const typeError = (code: string) => defineError(code, TypeError, (message: string) => message);
export const wrongType = typeError('ERR_INVALID_ARG_TYPE');
export const wrongValue = typeError('ERR_INVALID_ARG_VALUE');
export const outOfRange = typeError('ERR_OUT_OF_RANGE');
export const missingArguments = typeError('ERR_MISSING_ARGS');
export const missingMember = typeError('ERR_MISSING_OPTION');
