// The default `eval` of a REPL.

import { defaultImporter, importers } from '../../host/modules/dynamic-import';
import { compileScript, runScript, type ScriptHandle } from '../../native/script';
import { type AwaitingProgram, awaitingProgram, declaredNames, isLexical, shareVariables } from './await';
import { asAsyncBody, compiles, isUnfinished, mayAwait, Recoverable, withObjectLiteral, wordsIn } from './syntax';

const importer = Symbol('repl');
importers.set(importer, (specifier, attributes, phase) => defaultImporter(specifier, attributes, phase, undefined));

function run(script: ScriptHandle, context: object, breakOnSigint = false): unknown {
  return runScript(script, context === globalThis ? undefined : context, { breakOnSigint, displayErrors: false });
}

function compile(code: string, name: string, lineOffset = 0): ScriptHandle {
  return compileScript(code, { name, lineOffset, importer }).value;
}

export function readVariable(context: object, name: string): unknown {
  return run(compile(`(${name})`, 'REPL'), context);
}

export interface Input {
  code: string;
  context: object;
  name: string;
  strict: boolean;
  breakOnSigint: boolean;
}

/** The words of the code that has run in each context. Its `let`, `const` and `class` names are among them. */
export const wordsSeen = new WeakMap<object, Set<string>>();

function evaluateAwaiting({ code, context, name, breakOnSigint }: Input, directive: string): Promise<[unknown]> {
  const body = asAsyncBody(code);
  if (!compiles(body) && isUnfinished(`async () => {\n${code}\n`)) throw new Recoverable(undefined);
  compile(body, name, -1);
  const names = declaredNames(code);
  const taken = names.find((each) => isLexical(context, each, (word) => readVariable(context, word)));
  if (taken) throw new SyntaxError(`Identifier '${taken}' has already been declared`);

  // Called from a script, so that SIGINT can interrupt what comes before the first await.
  let finish: (() => void) | undefined;
  const key = 'gyre:repl';
  const start = (program: AwaitingProgram) => {
    Reflect.deleteProperty(context, key);
    return program((variables) => {
      finish = shareVariables(context, variables);
    });
  };
  const script = compile(`this['${key}'](${awaitingProgram(code, names, directive)})`, name, -1);
  Reflect.set(context, key, start);
  const running = run(script, context, breakOnSigint) as ReturnType<AwaitingProgram>;
  return Promise.resolve(running)
    .finally(() => finish?.())
    .then((result) => result ?? [undefined]);
}

/** Returns the result in an array, or, for code that awaits, a promise of that. */
export function evaluate(input: Input): [unknown] | Promise<[unknown]> {
  const code = withObjectLiteral(input.code);
  const directive = input.strict ? "'use strict'; void 0;" : '';
  if (mayAwait(code)) return evaluateAwaiting({ ...input, code }, directive);
  let script: ScriptHandle;
  try {
    script = directive ? compile(`${directive}\n${code}`, input.name, -1) : compile(code, input.name);
  } catch (error) {
    throw isUnfinished(code) ? new Recoverable(error) : error;
  }
  const words = wordsSeen.getOrInsert(input.context, new Set());
  for (const word of wordsIn(code)) words.add(word);
  return [run(script, input.context, input.breakOnSigint)];
}
