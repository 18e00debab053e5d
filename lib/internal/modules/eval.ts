// Programs that are given as text: --eval, standard input, and a worker's `eval`.

import { compileScript, runScript, type ScriptHandle } from '../../native/script';
import { defineLazy } from '../lazy';
import { optionValue } from '../options';
import { join } from '../path/posix';
import { bareBuiltins, loadBuiltin } from './builtins';
import { moduleAt } from './commonjs/module';
import { makeRequire } from './commonjs/require';
import { runEsEntry } from './entry';
import { ERR_EVAL_ESM_CANNOT_PRINT } from './errors';
import { workingFolder, workingFolderUrl } from './resolving';
import { settings } from './settings';
import { isMeantAsModule } from './syntax';

/** Lets one-liners say `fs` for `require('fs')`. */
export function exposeBuiltins(): void {
  for (const name of bareBuiltins) {
    const wanted = /^[a-z]\w*$/.test(name) && (name === 'crypto' || !Object.hasOwn(globalThis, name));
    if (wanted && Object.getOwnPropertyDescriptor(globalThis, name)?.configurable !== false) {
      defineLazy(globalThis, name, () => loadBuiltin(name), false);
    }
  }
}

/** Returns undefined for an ES module. */
export function compileInput(source: string, name: string): ScriptHandle | undefined {
  const type = optionValue('--input-type');
  if (type === 'module') return undefined;
  try {
    return compileScript(source, { name }).value;
  } catch (error) {
    if (type === undefined && settings().detectModule && isMeantAsModule(source, error)) return undefined;
    throw error;
  }
}

// At the end, so that a promise shows how it settled.
function printAtEnd(result: unknown): void {
  const print = () => {
    process.off('beforeExit', print).off('exit', print);
    (require('../console/global') as typeof import('../console/global')).console.log(result);
  };
  process.on('beforeExit', print).on('exit', print);
}

export function runEvalSource(source: string, name = '[eval]', print = false): void {
  const script = compileInput(source, name);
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
  const result = runScript(script, undefined, { breakOnSigint: false, displayErrors: false });
  if (print) printAtEnd(result);
}
