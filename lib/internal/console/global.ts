import { Console, defineHidden, initialize } from './console';

const globalConsole = Object.create({});
initialize(globalConsole, Console.prototype, {});

// A stream of the process is made only when something is written to it.
for (const name of ['stdout', 'stderr'] as const) {
  let stream: unknown;
  Object.defineProperty(globalConsole, `_${name}`, {
    configurable: true,
    get: () => (stream ??= process[name]),
    set(replacement: unknown) {
      stream = replacement;
    },
  });
}
defineHidden(globalConsole, '_ignoreErrors', true);

// These speak only to an attached debugger, and so do nothing without one.
Object.assign(globalConsole, {
  Console,
  profile() {},
  profileEnd() {},
  timeStamp() {},
  context: () => globalConsole,
  createTask: () => ({ run: (task: () => unknown) => task() }),
});

export const console: globalThis.Console = globalConsole;
