import { Console, initialize } from './console';

const globalConsole = Object.create({});
export const consoleState = initialize(globalConsole, Console.prototype, {});
const { out, err } = consoleState;

// A stream of the process is made only when something needs it.
for (const [name, output, fd] of [
  ['stdout', out, 1],
  ['stderr', err, 2],
] as const) {
  output.fd = fd;
  let stream: unknown;
  Object.defineProperty(globalConsole, `_${name}`, {
    configurable: true,
    get: () => (stream ??= process[name]),
    set(replacement: unknown) {
      stream = replacement;
      output.fd = undefined;
    },
  });
}

// These speak only to an attached debugger, and so do nothing without one.
Object.assign(globalConsole, {
  Console,
  profile() {},
  profileEnd() {},
  timeStamp() {},
  context: () => globalConsole,
  createTask: () => ({ run: (task: () => unknown) => task() }),
});

/** As they are before any script has replaced one. */
export const ownMethods: Record<string, unknown> = Object.fromEntries(
  [...Object.keys(Console.prototype), 'profile', 'profileEnd', 'timeStamp'].map((name) => [name, globalConsole[name]]),
);

export const console: globalThis.Console = globalConsole;
