// Turns the arguments of spawn() and its kin into what to run.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import {
  checkBoolean,
  checkInt32,
  checkInteger,
  checkNumber,
  checkObject,
  checkString,
} from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { isRealEnvironment } from '../../core/process/environment';
import { thread } from '../../core/process/thread';
import { signalNumber } from '../os/signals';

export interface Options {
  argv0?: string | null;
  cwd?: unknown;
  detached?: boolean | null;
  encoding?: string | null;
  env?: Record<string, unknown>;
  execArgv?: string[];
  execPath?: string;
  gid?: number | null;
  input?: unknown;
  killSignal?: unknown;
  maxBuffer?: number | null;
  serialization?: string;
  shell?: unknown;
  signal?: AbortSignal;
  silent?: boolean;
  stdio?: unknown;
  timeout?: number | null;
  uid?: number | null;
  windowsHide?: unknown;
  windowsVerbatimArguments?: unknown;
}

/** What ChildProcess.prototype.spawn() takes. Monitoring agents wrap that method and read these. */
export interface SpawnRequest extends Options {
  file: string;
  args: string[];
  /** Left out when the child gets this process's own environment. */
  envPairs?: string[];
  cwd?: string;
}

const fileUrls = lazy(() => require(import('../../core/url/file')));

/** A copy with no prototype, so that a polluted Object.prototype cannot choose a shell or a user. */
export function ownOptions(...sources: unknown[]): Options {
  return Object.assign(Object.create(null), ...sources);
}

export function checkNoNull(value: unknown, name: string): void {
  if (typeof value === 'string' && value.includes('\0')) {
    throw ERR_INVALID_ARG_VALUE(name, value, 'must be a string without null bytes');
  }
}

export function toPath(given: unknown, name: string): string {
  const path = typeof given === 'string' ? given : fileUrls().toPathIfFileURL(given);
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'URL'], path);
  }
  const text =
    typeof path === 'string' ? path : new (require(import('../../core/text/encoding')).TextDecoder)().decode(path);
  if (text.includes('\0')) {
    throw ERR_INVALID_ARG_VALUE(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return text;
}

export function toEnvPairs(env: Record<string, unknown>): string[] {
  const pairs: string[] = [];
  // Inherited properties count.
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    const pair = `${name}=${value}`;
    if (pair.includes('\0')) checkNoNull(name.includes('\0') ? name : `${value}`, `options.env['${name}']`);
    pairs.push(pair);
  }
  return pairs;
}

export function killSignalOf({ killSignal }: Options): number {
  if (killSignal != null && typeof killSignal !== 'string' && typeof killSignal !== 'number') {
    throw ERR_INVALID_ARG_TYPE('options.killSignal', ['string', 'number'], killSignal);
  }
  return signalNumber(killSignal ?? 'SIGTERM');
}

/** Only for the functions that collect output: packages pass spawn() a `maxBuffer` of their own. */
export function checkMaxBuffer(options: Options): void {
  if (options.maxBuffer != null) checkNumber(options.maxBuffer, 'options.maxBuffer', 0);
}

export function checkLimits(options: Options): void {
  if (options.timeout != null) checkInteger(options.timeout, 'timeout', 0);
  killSignalOf(options);
}

function checkOptions(options: Options): void {
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments'] as const) {
    if (options[name] != null) checkBoolean(options[name], `options.${name}`);
  }
  for (const name of ['uid', 'gid'] as const) if (options[name] != null) checkInt32(options[name], `options.${name}`);
  const { shell, argv0 } = options;
  if (shell != null && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw ERR_INVALID_ARG_TYPE('options.shell', ['boolean', 'string'], shell);
  }
  checkNoNull(shell, 'options.shell');
  if (argv0 != null) checkString(argv0, 'options.argv0');
  checkNoNull(argv0, 'options.argv0');
  checkLimits(options);
}

let warnedOfShellArguments = false;

function warnOfShellArguments(): void {
  if (warnedOfShellArguments) return;
  warnedOfShellArguments = true;
  process.emitWarning(
    'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
      'as the arguments are not escaped, only concatenated.',
    'DeprecationWarning',
    'DEP0190',
  );
}

/** The arguments may be left out. */
export function splitArguments(args: unknown, options: unknown): [args: unknown[], options: unknown] {
  if (Array.isArray(args)) return [args, options];
  if (args === undefined || args === null) return [[], options];
  if (typeof args !== 'object') throw ERR_INVALID_ARG_TYPE('args', 'object', args);
  return [[], args];
}

/** `isWatched`: a script will see the request, so it must spell out even the environment that is inherited. */
export function toRequest(
  program: unknown,
  maybeArgs: unknown,
  maybeOptions: unknown,
  isWatched = false,
): SpawnRequest {
  checkString(program, 'file');
  checkNoNull(program, 'file');
  if (program === '') throw ERR_INVALID_ARG_VALUE('file', program, 'cannot be empty');
  const [givenArgs, givenOptions = {}] = splitArguments(maybeArgs, maybeOptions);
  let args = Array.from(givenArgs, (arg) => `${arg}`);
  for (const [i, arg] of args.entries()) checkNoNull(arg, `args[${i}]`);
  checkObject(givenOptions, 'options');
  const options = ownOptions(givenOptions);
  const cwd = options.cwd == null ? undefined : toPath(options.cwd, 'options.cwd');
  checkOptions(options);

  let file = program;
  if (options.shell) {
    if (args.length > 0) warnOfShellArguments();
    args = ['-c', [file, ...args].join(' ')];
    file = typeof options.shell === 'string' ? options.shell : '/bin/sh';
  }
  const env = options.env || process.env;
  const envPairs = !isWatched && thread.isMain && isRealEnvironment(env) ? undefined : toEnvPairs(env);
  // Coverage follows a program into its children, whatever environment it gives them.
  const coverage = envPairs && process.env.NODE_V8_COVERAGE;
  if (coverage && !('NODE_V8_COVERAGE' in Object(env))) envPairs.push(`NODE_V8_COVERAGE=${coverage}`);
  return Object.assign(options, { file, args: [options.argv0 ?? file, ...args], cwd, envPairs });
}
