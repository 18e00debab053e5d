// Errors with a `code`, which shows in their stack and toString(): "TypeError [ERR_X]: message".

import { type ErrorClass, kShowsCode, newError } from './stack';

export type CodedError = Error & { code: string };

const codedPrototypes = new Map<ErrorClass, object>();

function codedPrototype(Base: ErrorClass): object {
  const prototype =
    codedPrototypes.get(Base) ??
    Object.create(Base.prototype, {
      [kShowsCode]: { value: heading },
      toString: { value: heading, writable: true, configurable: true },
    });
  codedPrototypes.set(Base, prototype);
  return prototype;
}

function heading(this: CodedError): string {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/** Returns a function that makes the error: `throw ERR_X(detail)`. */
export function defineError<Args extends unknown[] = []>(
  code: string,
  Base: ErrorClass,
  message: string | ((...args: Args) => string),
): (...args: Args) => CodedError {
  function make(...args: Args): CodedError {
    const error = newError(Base, typeof message === 'string' ? message : message(...args), make) as CodedError;
    error.code = code;
    return error;
  }
  make.prototype = codedPrototype(Base);
  return make;
}
