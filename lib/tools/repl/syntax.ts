// What the REPL must know of a piece of code. It has no parser: it asks V8 whether variants of the code compile.

import { compileScript } from '../../native/script';

/** Tells a REPL that the input is not wrong, only unfinished. */
export class Recoverable extends SyntaxError {
  constructor(public err: unknown) {
    super();
  }
}

export const IDENTIFIER = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const ENDINGS = [')', '}', '`', '*/', "'", '"', 'finally {}'];

/** The error's message and place, or undefined if the code compiles. */
export function faultIn(code: string): string | undefined {
  try {
    compileScript(code, { name: 'input' });
    return undefined;
  } catch (error) {
    return `${(error as Error).stack}`.split('\n    at ')[0];
  }
}

export const compiles = (code: string) => faultIn(code) === undefined;

/** A fault in what has been typed stays the same whatever follows. `code` ends in a line break. */
export function isUnfinished(code: string): boolean {
  const fault = faultIn(code);
  return fault !== undefined && ENDINGS.some((ending) => faultIn(code + ending) !== fault);
}

/** Also those in strings and comments, and keywords. */
export function wordsIn(code: string): Set<string> {
  return new Set(code.match(new RegExp(IDENTIFIER, 'gu')));
}

export const asAsyncBody = (code: string) => `(async () => {\n${code}\n})`;

/** A class's static block allows `await` only inside its functions. */
export function mayAwait(code: string): boolean {
  return /\bawait\b/.test(code) && !compiles(`(class { static {\n${code}\n} })`);
}

/** `{ a: 1 }` is meant as an object, and not as a block. */
export function withObjectLiteral(code: string): string {
  const wrapped = `(${code.trimEnd()})\n`;
  return /^\s*\{/.test(code) && code.trimEnd().endsWith('}') && compiles(asAsyncBody(wrapped)) ? wrapped : code;
}

export function isValidSyntax(code: string): boolean {
  return compiles(code) || compiles(asAsyncBody(withObjectLiteral(code)));
}
