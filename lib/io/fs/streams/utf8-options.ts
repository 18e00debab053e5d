import { ERR_INVALID_ARG_RANGE, ERR_INVALID_ARG_TYPE } from '../../../core/errors/common';
import { checkFunction, checkObject, checkOneOf, checkUint32 } from '../../../core/errors/validate';
import { type Options, toBoolean } from '../arguments';
import { publicFs } from '../on-demand';

const DEFAULT_MAX_WRITE = 16 * 1024;
const FUNCTIONS = [
  'close',
  'fsync',
  'fsyncSync',
  'mkdir',
  'mkdirSync',
  'open',
  'openSync',
  'write',
  'writeSync',
] as const;

type Retry = (error: Error, writeLength: number, remainingLength: number) => boolean;

function toCount(value: unknown, name: string, fallback = 0): number {
  const count = value || fallback;
  checkUint32(count, `options.${name}`);
  return count;
}

export function toSettings(given: unknown = {}) {
  checkObject(given, 'options');
  const options = given as Options;
  const { contentMode = 'utf8', fs: overrides = {}, retryEAGAIN = () => true } = options;
  const target = options.fd ?? options.dest;
  if (typeof target !== 'number' && typeof target !== 'string')
    throw ERR_INVALID_ARG_TYPE('fd', ['number', 'string'], target);
  checkOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']);
  checkFunction(retryEAGAIN, 'options.retryEAGAIN');
  checkObject(overrides, 'options.fs');
  const fs: Pick<typeof import('node:fs'), (typeof FUNCTIONS)[number]> = Object.create(publicFs());
  for (const name of FUNCTIONS) {
    const value: unknown = Reflect.get(overrides, name);
    if (value === undefined) continue;
    checkFunction(value, `options.fs.${name}`);
    Reflect.set(fs, name, value);
  }

  const minLength = toCount(options.minLength, 'minLength');
  const maxWrite = toCount(options.maxWrite, 'maxWrite', DEFAULT_MAX_WRITE);
  if (minLength >= maxWrite)
    throw ERR_INVALID_ARG_RANGE('minLength', minLength, `should be smaller than maxWrite (${maxWrite})`);
  return {
    target,
    fs,
    contentMode,
    minLength,
    maxWrite,
    maxLength: toCount(options.maxLength, 'maxLength'),
    periodicFlush: toCount(options.periodicFlush, 'periodicFlush'),
    append: toBoolean(options.append, 'options.append', true),
    fsync: toBoolean(options.fsync, 'options.fsync'),
    mkdir: toBoolean(options.mkdir, 'options.mkdir'),
    sync: toBoolean(options.sync, 'options.sync'),
    mode: options.mode as number | string | undefined,
    retry: retryEAGAIN as Retry,
  };
}

export type Settings = ReturnType<typeof toSettings>;
