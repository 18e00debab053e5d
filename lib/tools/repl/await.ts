// Top-level await. The code runs in an async function, whose variables become accessors of the global object.

import { asAsyncBody, compiles, faultIn, wordsIn } from './syntax';

export type Variable = [name: string, get: () => unknown, set: (value: unknown) => void];
/** What awaitingProgram() evaluates to. The result is in an array, so that a promise stays one. */
export type AwaitingProgram = (share: (variables: Variable[]) => void) => Promise<[unknown] | undefined>;

/** Each only reads a variable. */
export const variableGetters = new WeakSet<object>();

const DECLARATION = /^\s*(?:(?:async\s+)?function|class)\b|^\s*\{/;

/** A name is declared at the top level if declaring it there again is an error. */
export function declaredNames(code: string): string[] {
  const untested = new Set([...wordsIn(code)].filter((word) => compiles(asAsyncBody(`let ${word};`))));
  const declared: string[] = [];
  while (untested.size > 0) {
    const fault = faultIn(asAsyncBody(`${code}\n;let ${[...untested]};`));
    const name = /Identifier '(.*)' has already been declared$/.exec(fault ?? '')?.[1];
    if (name === undefined || !untested.delete(name)) break;
    declared.push(name);
  }
  return declared;
}

/** If the last statement is an expression, returns it. */
function withResult(code: string): string {
  const whole = code.replace(/[;\s]*(\/\/[^\n'"`]*\s*)?$/, '');
  for (const { index } of whole.matchAll(/^|(?<=[;}\n])/g)) {
    const [before, last] = [whole.slice(0, index), whole.slice(index)];
    const continuesBefore = /^\s*[([`+\-/]/.test(last) && /[^;\s]\s*$/.test(before);
    if (continuesBefore || DECLARATION.test(last) || !compiles(asAsyncBody(`(${last}\n)`))) continue;
    const returning = `${before};return [(${last}\n)]`;
    if (compiles(asAsyncBody(before)) && compiles(asAsyncBody(returning))) return returning;
  }
  return code;
}

/** The code starts on the second line. */
export function awaitingProgram(code: string, names: string[], directive: string): string {
  const variables = names.map((name) => `['${name}', () => ${name}, ($$value) => { ${name} = $$value; }]`);
  return `(async ($$share) => { ${directive} $$share([${variables}]);\n${withResult(code)}\n})`;
}

/** `read` evaluates a name in the global scope, where a `let`, `const` or `class` hides the property. */
export function isLexical(global: object, name: string, read: (name: string) => unknown): boolean {
  const present = Reflect.getOwnPropertyDescriptor(global, name);
  const marker = {};
  if (!Reflect.defineProperty(global, name, { value: marker, configurable: true })) return false;
  try {
    return read(name) !== marker;
  } catch {
    return true;
  } finally {
    if (present) Reflect.defineProperty(global, name, present);
    else Reflect.deleteProperty(global, name);
  }
}

/**
 * Returns a function to call when the code ends. An earlier `var` or function cannot become an accessor,
 * and gets a copy of the value then.
 */
export function shareVariables(global: object, variables: Variable[]): () => void {
  const copies: (() => void)[] = [];
  for (const [name, get, set] of variables) {
    variableGetters.add(get);
    const earlier = Reflect.getOwnPropertyDescriptor(global, name);
    // Only a `var` can be read this early, and it keeps the value that it had.
    unlessUninitialised(() => get() === undefined && earlier && set(Reflect.get(global, name)));
    if (!Reflect.defineProperty(global, name, { get, set, enumerable: true, configurable: true }))
      copies.push(() => Reflect.set(global, name, get()));
  }
  return () => copies.forEach(unlessUninitialised);
}

function unlessUninitialised(use: () => void): void {
  try {
    use();
  } catch {
    // Its declaration has not run.
  }
}
