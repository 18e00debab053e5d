// Argument checks. Each throws the error that Node does.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from './common';

export type AnyFunction = (...args: unknown[]) => unknown;

export function checkString(value: unknown, name: string): asserts value is string {
  if (typeof value !== 'string') throw ERR_INVALID_ARG_TYPE(name, 'string', value);
}

export function checkBoolean(value: unknown, name: string): asserts value is boolean {
  if (typeof value !== 'boolean') throw ERR_INVALID_ARG_TYPE(name, 'boolean', value);
}

export function checkFunction(value: unknown, name: string): asserts value is AnyFunction {
  if (typeof value !== 'function') throw ERR_INVALID_ARG_TYPE(name, 'Function', value);
}

/** Not null, an array or a function. */
export function checkObject(value: unknown, name: string): asserts value is object {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw ERR_INVALID_ARG_TYPE(name, 'Object', value);
}

export function checkArray(value: unknown, name: string): asserts value is unknown[] {
  if (!Array.isArray(value)) throw ERR_INVALID_ARG_TYPE(name, 'Array', value);
}

export function checkStringArray(value: unknown, name: string): asserts value is string[] {
  checkArray(value, name);
  for (let i = 0; i < value.length; i++) checkString(value[i], `${name}[${i}]`);
}

export function checkBytes(value: unknown, name = 'buffer'): asserts value is NodeJS.ArrayBufferView {
  if (!ArrayBuffer.isView(value)) throw ERR_INVALID_ARG_TYPE(name, ['Buffer', 'TypedArray', 'DataView'], value);
}

/** With a bound, NaN is out of range. */
export function checkNumber(value: unknown, name: string, min?: number, max?: number): asserts value is number {
  if (typeof value !== 'number') throw ERR_INVALID_ARG_TYPE(name, 'number', value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw ERR_OUT_OF_RANGE(name, bounds.filter(Boolean).join(' && '), value);
}

export function checkInteger(
  value: unknown,
  name: string,
  min = Number.MIN_SAFE_INTEGER,
  max = Number.MAX_SAFE_INTEGER,
): asserts value is number {
  checkNumber(value, name);
  if (!Number.isInteger(value)) throw ERR_OUT_OF_RANGE(name, 'an integer', value);
  if (value < min || value > max) checkNumber(value, name, min, max);
}

export function checkInt32(value: unknown, name: string, min = -(2 ** 31), max = 2 ** 31 - 1): asserts value is number {
  checkInteger(value, name, min, max);
}

export function checkUint32(value: unknown, name: string, min = 0): asserts value is number {
  checkInteger(value, name, min, 2 ** 32 - 1);
}

export function checkOneOf<T>(value: unknown, name: string, choices: readonly T[]): asserts value is T {
  if (choices.includes(value as T)) return;
  const listed = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  throw ERR_INVALID_ARG_VALUE(name, value, `must be one of: ${listed.join(', ')}`);
}

/** Undefined passes, and so does a signal from another implementation. */
export function checkAbortSignal(value: unknown, name: string): asserts value is AbortSignal | undefined {
  if (value === undefined || (typeof value === 'object' && value !== null && 'aborted' in value)) return;
  throw ERR_INVALID_ARG_TYPE(name, 'AbortSignal', value);
}
