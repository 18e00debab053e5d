// Programs that are given as text: --eval, standard input, and a worker's `eval`.

import { defineLazy } from '../../core/library/lazy';
import { optionValue } from '../../core/library/options';
import { join } from '../../core/path/posix';
import { debugging } from '../../core/process/debugging';
import { compileScript, runScript, type ScriptHandle } from '../../native/script';
import { bareBuiltins, loadBuiltin } from './builtins';
import { moduleAt } from './commonjs/module';
import { makeRequire } from './commonjs/require';
import { runEsEntry } from './entry';
import { ERR_EVAL_ESM_CANNOT_PRINT } from './errors';
import { workingFolder, workingFolderUrl } from './resolving';
import { settings } from './settings';
import { type Code, compilesAsModule, isMeantAsModule, withoutTypes } from './syntax';

/** Lets one-liners say `fs` for `require('fs')`. */
export function exposeBuiltins(global: object = globalThis): void {
  for (const name of bareBuiltins) {
    const wanted = /^[a-z]\w*$/.test(name) && (name === 'crypto' || !Object.hasOwn(global, name));
    if (wanted && Object.getOwnPropertyDescriptor(global, name)?.configurable !== false) {
      defineLazy(global, name, () => loadBuiltin(name), false);
    }
  }
}

interface Input {
  source: string;
  /** Missing for an ES module. */
  script?: ScriptHandle;
}

function compileInput({ source, format }: Code, name: string): Input {
  if (format === 'module') return { source };
  try {
    return { source, script: compileScript(source, { name }).value };
  } catch (error) {
    if (!format && settings().detectModule && isMeantAsModule(source, error)) return { source };
    throw error;
  }
}

/** With no --input-type, what is valid JavaScript is JavaScript: `f<T>(x)` compares. */
function readInput(source: string, name: string): Input {
  const format = optionValue('--input-type');
  if (!settings().stripTypes) return compileInput({ source, format: format?.replace('-typescript', '') }, name);
  if (format) return compileInput(withoutTypes({ source, format }, name), name);
  try {
    const input = compileInput({ source, format }, name);
    if (input.script || compilesAsModule(source)) return input;
  } catch {}
  let code: Code = { source, format };
  try {
    code = withoutTypes({ source, format: 'typescript' }, name);
  } catch {
    // It is neither, so V8's error is the one to show.
  }
  return compileInput(code, name);
}

// At the end, so that a promise shows how it settled.
function printAtEnd(result: unknown): void {
  const print = () => {
    process.off('beforeExit', print).off('exit', print);
    require(import('../console/global')).console.log(result);
  };
  process.on('beforeExit', print).on('exit', print);
}

export function runEvalSource(text: string, name = '[eval]', print = false): void {
  const { source, script } = readInput(text, name);
  if (!script) {
    if (print) throw ERR_EVAL_ESM_CANNOT_PRINT();
    runEsEntry(`${workingFolderUrl()}[eval1]`, source);
    return;
  }
  const module = moduleAt(join(workingFolder(), name), name);
  Object.assign(globalThis, {
    module,
    exports: module.exports,
    require: makeRequire(module),
    __filename: name,
    __dirname: '.',
  });
  debugging.pauseAtStart?.();
  const result = runScript(script, undefined, { breakOnSigint: false, displayErrors: false });
  if (print) printAtEnd(result);
}
