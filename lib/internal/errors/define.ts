// Errors with a `code`, which shows in their stack and toString(): "TypeError [ERR_X]: message".

export type CodedError = Error & { code: string };
type ErrorClass = new (message?: string, options?: ErrorOptions) => Error;

const codedPrototypes = new Map<ErrorClass, object>();
const kShowsCode = Symbol('showsCode');

function codedPrototype(Base: ErrorClass): object {
  return codedPrototypes.getOrInsertComputed(Base, () =>
    Object.create(Base.prototype, {
      [kShowsCode]: { value: true },
      toString: { value: heading, writable: true, configurable: true },
    }),
  );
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
  return function make(...args) {
    const error = new Base(typeof message === 'string' ? message : message(...args)) as CodedError;
    Object.setPrototypeOf(error, codedPrototype(Base));
    error.code = code;
    Error.captureStackTrace(error, make);
    return error;
  };
}

/** The default `Error.prepareStackTrace`. */
export function formatStack(error: Error, frames: readonly unknown[]): string {
  const first =
    kShowsCode in error ? heading.call(error as unknown as CodedError) : Error.prototype.toString.call(error);
  return frames.length === 0 ? first : `${first}\n    at ${frames.join('\n    at ')}`;
}
