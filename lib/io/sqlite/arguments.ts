// The checks of node:sqlite, whose errors are worded unlike those of Node's other modules.

import { defineError } from '../../core/errors/define';
import { ERR_INVALID_URL_SCHEME } from '../../core/url/errors';
import { isURL } from '../../core/url/file';
import { isUint8Array } from '../../core/util/types';

const asGiven = (message: string) => message;
export const wrongType = defineError('ERR_INVALID_ARG_TYPE', TypeError, asGiven);
export const wrongValue = defineError('ERR_INVALID_ARG_VALUE', TypeError, asGiven);
export const outOfRange = defineError('ERR_OUT_OF_RANGE', RangeError, asGiven);
export const invalidState = defineError('ERR_INVALID_STATE', Error, asGiven);

interface Kinds {
  'a boolean': boolean;
  'a string': string;
  'an integer': number;
  'a function': (...args: unknown[]) => unknown;
  'an object': Record<string, unknown>;
  'a Uint8Array': Uint8Array;
}

export const isInt32 = (value: unknown): value is number => typeof value === 'number' && (value | 0) === value;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}

const TESTS: Record<keyof Kinds, (value: unknown) => boolean> = {
  'a boolean': (value) => typeof value === 'boolean',
  'a string': (value) => typeof value === 'string',
  'an integer': isInt32,
  'a function': (value) => typeof value === 'function',
  'an object': isObject,
  'a Uint8Array': isUint8Array,
};

export function required<Kind extends keyof Kinds>(value: unknown, name: string, kind: Kind): Kinds[Kind] {
  if (!TESTS[kind](value)) throw wrongType(`The "${name}" argument must be ${kind}.`);
  return value as Kinds[Kind];
}

export function optional<Kind extends keyof Kinds>(value: unknown, name: string, kind: Kind): Kinds[Kind] | undefined {
  return value === undefined ? undefined : required(value, name, kind);
}

export type OptionReader = <Kind extends keyof Kinds>(key: string, kind: Kind) => Kinds[Kind] | undefined;

export function optionReader(given: unknown): OptionReader {
  const options = optional(given, 'options', 'an object');
  return (key, kind) => optional(options?.[key], `options.${key}`, kind);
}

export function positiveInteger(value: unknown, name: string): number {
  const message = `The "${name}" argument must be a positive integer.`;
  if (!isInt32(value)) throw wrongType(message);
  if (value < 1) throw outOfRange(message);
  return value;
}

/** A URL goes to SQLite as it is, since its query can hold options such as `mode=ro`. */
export function databasePath(given: unknown): string | Uint8Array {
  if (isUint8Array(given) && !given.includes(0)) return new Uint8Array(given);
  const isUrl = isURL(given);
  const text = isUrl ? given.href : given;
  if (typeof text !== 'string' || text.includes('\0'))
    throw wrongType('The "path" argument must be a string, Uint8Array, or URL without null bytes.');
  if (isUrl && !text.startsWith('file:')) throw ERR_INVALID_URL_SCHEME('file:');
  return text;
}
