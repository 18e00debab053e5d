// The global object of a REPL.

import { defineLazy } from '../../core/library/lazy';
import { join } from '../../core/path/posix';
import { Console } from '../../host/console/console';
import { moduleAt } from '../../host/modules/commonjs/module';
import { makeRequire } from '../../host/modules/commonjs/require';
import { exposeBuiltins } from '../../host/modules/eval';
import { workingFolder } from '../../host/modules/resolving';
import { createContext } from '../../host/vm/context';
import { constants } from '../../host/vm/options';

export type Context = Record<string, unknown>;

const hidden = (value: unknown) => ({ value, writable: true, configurable: true });

/** Has the language's own globals afresh, shares the runtime's, and prints to `output`. */
function separateContext(output: NodeJS.WritableStream): Context {
  const context = createContext(constants.DONT_CONTEXTIFY) as Context;
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!Object.hasOwn(context, name)) defineLazy(context, name, () => Reflect.get(globalThis, name), false);
  }
  return Object.defineProperties(context, {
    global: hidden(context),
    console: hidden(Reflect.construct(Console, [output])),
  });
}

export function prepareContext(useGlobal: boolean, output: NodeJS.WritableStream): Context {
  const context = useGlobal ? (globalThis as Context) : separateContext(output);
  const module = moduleAt(join(workingFolder(), '<repl>'), '<repl>');
  exposeBuiltins(context);
  return Object.defineProperties(context, { module: hidden(module), require: hidden(makeRequire(module)) });
}

/** `_` and `_error`: each gives `latest()` until the user assigns it. */
export function defineLatest(context: Context, name: string, latest: () => unknown, assign: (value: unknown) => void) {
  Reflect.defineProperty(context, name, { get: latest, set: assign, configurable: true, enumerable: false });
}
