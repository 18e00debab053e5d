// Shows debuggers what the program gives to `console`.

import type { AnyFunction } from '../../core/errors/validate';
import { consoleState, console as globalConsole, ownMethods } from '../../host/console/global';
import * as native from '../../native/inspector';
import { engineExtras } from '../../native/library';

/** V8's own console, which speaks only to debuggers. */
export const debuggerConsole = Reflect.get(engineExtras(), 'console') as Record<string, AnyFunction>;

export function joinConsoles(): void {
  for (const [name, own] of Object.entries(ownMethods)) {
    if (Reflect.get(globalConsole, name) !== own) continue;
    const joined: AnyFunction = native.joinConsole(debuggerConsole[name], own as AnyFunction);
    Reflect.set(globalConsole, name, Object.defineProperty(joined, 'name', { value: name }));
  }
  // For a method that the program took or replaced before the debugger came.
  consoleState.onLog = (level, args) => {
    if (!native.isInJoinedCall() && native.isWatched()) debuggerConsole[level](...args);
  };
}
