import { ERR_INCOMPATIBLE_OPTION_PAIR } from '../../core/errors/common';
import { defineError } from '../../core/errors/define';
import { checkArray, checkInteger, checkObject, checkOneOf } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { type InspectOptions, inspect } from '../../core/util/inspect';
import { isMap } from '../../core/util/types';
import { formatDuration } from './duration';
import { Output, type Stream } from './output';

const ERR_CONSOLE_WRITABLE_STREAM = defineError(
  'ERR_CONSOLE_WRITABLE_STREAM',
  TypeError,
  (name: string) => `Console expects a writable stream instance for ${name}`,
);

const tables = lazy(() => require(import('./table')));

type Level = 'log' | 'info' | 'debug' | 'warn' | 'error';

const channels = lazy(() => {
  const { channel } = require(import('../../core/diagnostics/channel'));
  const levels: Level[] = ['log', 'info', 'debug', 'warn', 'error'];
  return Object.fromEntries(levels.map((level) => [level, channel(`console.${level}`)]));
});

interface ConsoleOptions {
  stdout?: Stream;
  stderr?: Stream;
  ignoreErrors?: boolean;
  colorMode?: boolean | 'auto';
  inspectOptions?: InspectOptions | Map<Stream, InspectOptions>;
  groupIndentation?: number;
}

const CLEAR_SCREEN = '\x1b[1;1H\x1b[0J';
const kState = Symbol('state');

class ConsoleState {
  readonly counts = new Map<string, number>();
  indentation = '';
  /** Set while a debugger may want the messages too. */
  declare onLog?: (level: Level, args: unknown[]) => void;

  constructor(
    readonly out: Output,
    readonly err: Output,
    readonly groupWidth: number,
  ) {}

  writeLine(output: Output, text: string): void {
    const { indentation } = this;
    output.write(`${indentation === '' ? text : indentation + text.replaceAll('\n', `\n${indentation}`)}\n`);
  }

  log(level: Level, output: Output, args: unknown[]): void {
    const channel = channels()[level];
    if (channel.hasSubscribers) channel.publish(args);
    this.onLog?.(level, args);
    this.writeLine(output, output.format(args));
  }
}

// Methods call each other through `this`, so that a replaced log() or error() sees their output.
class Methods {
  declare [kState]: ConsoleState;
  declare _stdout: Stream;
  declare _stderr: Stream;
  declare _times: Map<string, bigint>;

  log(...args: unknown[]): void {
    this[kState].log('log', this[kState].out, args);
  }

  info(...args: unknown[]): void {
    this[kState].log('info', this[kState].out, args);
  }

  debug(...args: unknown[]): void {
    this[kState].log('debug', this[kState].out, args);
  }

  warn(...args: unknown[]): void {
    this[kState].log('warn', this[kState].err, args);
  }

  error(...args: unknown[]): void {
    this[kState].log('error', this[kState].err, args);
  }

  dir(value: unknown, options?: InspectOptions): void {
    const { out } = this[kState];
    this[kState].writeLine(out, inspect(value, { customInspect: false, ...out.inspectOptions(), ...options }));
  }

  time(label: unknown = 'default'): void {
    const name = `${label}`;
    if (this._times.has(name)) process.emitWarning(`Label '${name}' already exists for console.time()`);
    else this._times.set(name, process.hrtime.bigint());
  }

  timeEnd(label: unknown = 'default'): void {
    const name = `${label}`;
    logElapsed(this, 'timeEnd', name, []);
    this._times.delete(name);
  }

  timeLog(label: unknown = 'default', ...data: unknown[]): void {
    logElapsed(this, 'timeLog', `${label}`, data);
  }

  trace(...args: unknown[]): void {
    const trace = { name: 'Trace', message: this[kState].err.format(args), stack: '' };
    Error.captureStackTrace(trace, Methods.prototype.trace);
    this.error(trace.stack);
  }

  assert(condition: unknown, ...args: unknown[]): void {
    if (condition) return;
    if (typeof args[0] === 'string') this.warn(`Assertion failed: ${args[0]}`, ...args.slice(1));
    else this.warn('Assertion failed', ...args);
  }

  clear(): void {
    if (this._stdout.isTTY && process.env.TERM !== 'dumb') this._stdout.write(CLEAR_SCREEN);
  }

  count(label: unknown = 'default'): void {
    const name = `${label}`;
    const { counts } = this[kState];
    counts.set(name, (counts.get(name) ?? 0) + 1);
    this.log(`${name}: ${counts.get(name)}`);
  }

  countReset(label: unknown = 'default'): void {
    const name = `${label}`;
    if (!this[kState].counts.delete(name)) process.emitWarning(`Count for '${name}' does not exist`);
  }

  group(...label: unknown[]): void {
    if (label.length > 0) this.log(...label);
    this[kState].indentation += ' '.repeat(this[kState].groupWidth);
  }

  groupEnd(): void {
    this[kState].indentation = this[kState].indentation.slice(this[kState].groupWidth);
  }

  table(data: unknown, properties?: unknown): void {
    if (properties !== undefined) checkArray(properties, 'properties');
    if (typeof data !== 'object' || data === null) this.log(data);
    else this.log(tables().renderTable(data, properties as string[] | undefined, this[kState].out.inspectOptions()));
  }
}

function logElapsed(console: Methods, method: string, label: string, data: unknown[]): void {
  const start = console._times.get(label);
  if (start === undefined) process.emitWarning(`No such label '${label}' for console.${method}()`);
  else console.log('%s: %s', label, formatDuration(Number(process.hrtime.bigint() - start) / 1e6), ...data);
}

function defineHidden(target: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, configurable: true, enumerable: false });
}

/** Gives a console its state and its own bound methods, taken from `methods`. It needs `_stdout` and `_stderr` too. */
export function initialize(target: object, methods: object, options: ConsoleOptions): ConsoleState {
  const self = target as Methods;
  const { ignoreErrors = true, colorMode = 'auto', inspectOptions, groupIndentation = 2 } = options;
  const outputFor = (stream: () => Stream) =>
    new Output(stream, {
      ignoreErrors,
      colorMode,
      inspectOptions: isMap(inspectOptions) ? (inspectOptions.get(stream()) as InspectOptions) : inspectOptions,
    });
  for (const name of Object.keys(Console.prototype)) {
    Reflect.set(self, name, Object.defineProperty(Reflect.get(methods, name).bind(self), 'name', { value: name }));
  }
  defineHidden(
    self,
    kState,
    new ConsoleState(
      outputFor(() => self._stdout),
      outputFor(() => self._stderr),
      groupIndentation,
    ),
  );
  defineHidden(self, '_times', new Map());
  defineHidden(self, Symbol.toStringTag, 'console');
  return self[kState];
}

function checkOptions({ stdout, stderr, colorMode, inspectOptions, groupIndentation }: ConsoleOptions): void {
  if (typeof stdout?.write !== 'function') throw ERR_CONSOLE_WRITABLE_STREAM('stdout');
  if (typeof stderr?.write !== 'function') throw ERR_CONSOLE_WRITABLE_STREAM('stderr');
  if (colorMode !== undefined) checkOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (groupIndentation !== undefined) checkInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions === undefined) return;
  checkObject(inspectOptions, 'options.inspectOptions');
  for (const each of isMap(inspectOptions) ? inspectOptions.values() : [inspectOptions]) {
    if ((each as InspectOptions).colors !== undefined && colorMode !== undefined) {
      throw ERR_INCOMPATIBLE_OPTION_PAIR('options.inspectOptions.color', 'colorMode');
    }
  }
}

export function Console(
  this: unknown,
  first?: Stream | ConsoleOptions,
  stderr?: Stream,
  ignoreErrors?: boolean,
): unknown {
  if (!Object.prototype.isPrototypeOf.call(Console.prototype, this as object))
    return Reflect.construct(Console, [first, stderr, ignoreErrors]);
  const isStream = !first || typeof (first as Stream).write === 'function';
  const options: ConsoleOptions = isStream
    ? { stdout: first as Stream, stderr, ignoreErrors }
    : { ...(first as ConsoleOptions) };
  if (options.stderr === undefined) options.stderr = options.stdout;
  checkOptions(options);
  defineHidden(this as object, '_stdout', options.stdout);
  defineHidden(this as object, '_stderr', options.stderr);
  initialize(this as object, this as object, options);
}

for (const name of Object.getOwnPropertyNames(Methods.prototype)) {
  if (name !== 'constructor') Console.prototype[name] = Reflect.get(Methods.prototype, name);
}
Object.assign(Console.prototype, { dirxml: Methods.prototype.log, groupCollapsed: Methods.prototype.group });

// The global console counts as an instance, though Web IDL keeps this prototype out of its chain.
Object.defineProperty(Console, Symbol.hasInstance, {
  value: (value: Methods | undefined) => value?.[kState] !== undefined,
});
