// What an error's `stack` shows. The calls between a script and the place in lib/ that makes an error
// would fill most of Error.stackTraceLimit. So such an error records spare frames, and its stack starts
// at the function that the script called.

export type ErrorClass = new (message?: string, options?: ErrorOptions) => Error;

/** An error from C++ has fewer: see src/engine/exception.cc. */
const SPARE_FRAMES = 8;

/** Marks an error whose code shows in its stack. */
export const kShowsCode = Symbol('showsCode');

/** What source maps and --async-stacks add. */
export const stackExtras: {
  /** "file:line:column" in the original source. */
  originalPlace?(file: string, line: number, column: number): string | undefined;
  created?(error: object): void;
  history?(error: object): string;
} = {};

export function isLibraryFile(file: string | null | undefined): boolean {
  return file?.startsWith('node:') === true;
}

/** The error has `maker.prototype`, and its stack starts at the caller of `maker`. */
export function newError(Base: ErrorClass, message: string, maker: (...args: never[]) => unknown): Error {
  const limit = Error.stackTraceLimit;
  const widened = limit > 0 && Reflect.set(Error, 'stackTraceLimit', limit + SPARE_FRAMES);
  try {
    const error = Reflect.construct(Base, [message], maker);
    stackExtras.created?.(error);
    return error;
  } finally {
    if (widened) Error.stackTraceLimit = limit;
  }
}

/** `new Error(message)`, for a place deep in lib/. */
export function plainError(message: string): Error {
  return newError(Error, message, plainError);
}
plainError.prototype = Error.prototype;

function shownFrames(error: Error, frames: NodeJS.CallSite[]): NodeJS.CallSite[] {
  // One with no code may be a fault of the library's own, which only its frames explain.
  if (!('code' in error) || !isLibraryFile(frames[0]?.getFileName())) return frames;
  const caller = frames.findIndex((frame) => {
    const file = frame.getFileName();
    return file ? !isLibraryFile(file) : frame.isEval();
  });
  const first = Math.max(0, caller - 1);
  return frames.slice(first, first + Math.max(Error.stackTraceLimit || 0, frames.length - SPARE_FRAMES));
}

function inOriginalSource(frame: NodeJS.CallSite): string {
  const [file, line, column] = [frame.getFileName() ?? '', frame.getLineNumber() ?? 0, frame.getColumnNumber() ?? 0];
  const place = stackExtras.originalPlace?.(file, line, column);
  return place ? `${frame}`.replace(`${file}:${line}:${column}`, () => place) : `${frame}`;
}

/** The default `Error.prepareStackTrace`. */
export function formatStack(error: Error, frames: NodeJS.CallSite[]): string {
  const heading = (error as { [kShowsCode]?: () => string })[kShowsCode] ?? Error.prototype.toString;
  const shown = shownFrames(error, frames);
  const lines = stackExtras.originalPlace ? shown.map(inOriginalSource) : shown;
  const own = lines.length === 0 ? '' : `\n    at ${lines.join('\n    at ')}`;
  return heading.call(error) + own + (stackExtras.history?.(error) ?? '');
}
