// Reads the arguments of `new Worker()`.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkArray, checkString } from '../../core/errors/validate';
import { isAbsolute, resolve } from '../../core/path/posix';
import { fileURLToPath, isURL } from '../../core/url/file';
import * as native from '../../native/worker';
import { ERR_WORKER_PATH } from './errors';
import type { Entry } from './protocol';

export const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');
/** The option that gives a worker the globals of a web worker. */
export const kWebStyle = Symbol('kWebStyle');

export interface WorkerOptions {
  argv?: unknown;
  env?: unknown;
  eval?: unknown;
  execArgv?: unknown;
  name?: unknown;
  resourceLimits?: Partial<Record<keyof native.Limits, unknown>>;
  stdin?: unknown;
  stdout?: unknown;
  stderr?: unknown;
  trackUnmanagedFds?: unknown;
  transferList?: Iterable<unknown>;
  workerData?: unknown;
  [kWebStyle]?: boolean;
}

export function toEntry(filename: unknown, options: WorkerOptions): Entry {
  if (options.eval) {
    if (typeof filename === 'string') return { kind: 'code', text: filename };
    throw ERR_INVALID_ARG_VALUE('options.eval', options.eval, "must be false when 'filename' is not a string");
  }
  if (isURL(filename))
    return filename.protocol === 'data:'
      ? { kind: 'url', text: filename.href }
      : { kind: 'path', text: fileURLToPath(filename) };
  if (typeof filename !== 'string') throw ERR_INVALID_ARG_TYPE('filename', ['string', 'URL'], filename);
  if (!isAbsolute(filename) && !/^\.\.?\//.test(filename)) throw ERR_WORKER_PATH(filename);
  return { kind: 'path', text: resolve(filename) };
}

function toStrings(given: unknown, name: string): string[] | undefined {
  if (!given) return undefined;
  checkArray(given, name);
  return given.map(String);
}

function toLimits(given: WorkerOptions['resourceLimits']): native.Limits {
  const read = (name: keyof native.Limits) => (typeof given?.[name] === 'number' ? given[name] : 0);
  return native.completeLimits({
    maxYoungGenerationSizeMb: read('maxYoungGenerationSizeMb'),
    maxOldGenerationSizeMb: read('maxOldGenerationSizeMb'),
    codeRangeSizeMb: read('codeRangeSizeMb'),
    stackSizeMb: read('stackSizeMb'),
  });
}

function ownVariables(env: unknown): NodeJS.Dict<unknown> | undefined {
  if (env === undefined || env === null || env === SHARE_ENV) return undefined;
  if (typeof env === 'object') return env as NodeJS.Dict<unknown>;
  throw ERR_INVALID_ARG_TYPE('options.env', ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'], env);
}

export function toNativeOptions(entry: Entry, options: WorkerOptions): native.Options {
  const name = options.name || 'WorkerThread';
  checkString(name, 'options.name');
  const execArgv = toStrings(options.execArgv, 'options.execArgv');
  const env = ownVariables(options.env);
  // Flags that it inherits already include the parent's NODE_OPTIONS.
  const nodeOptions = (env ?? process.env).NODE_OPTIONS;
  const hasOwnFlags = execArgv !== undefined || nodeOptions !== process.env.NODE_OPTIONS;
  return {
    name: name.trim(),
    argv: [entry.kind === 'code' ? '[worker eval]' : entry.text, ...(toStrings(options.argv, 'options.argv') ?? [])],
    execArgv,
    nodeOptions: hasOwnFlags && nodeOptions !== undefined ? `${nodeOptions}` : undefined,
    env: env && Object.entries(env).map(([key, value]) => `${key}=${value}`),
    shareEnv: options.env === SHARE_ENV,
    limits: toLimits(options.resourceLimits),
  };
}
