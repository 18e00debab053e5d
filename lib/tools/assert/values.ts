// Assertions about values.

import { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } from '../../core/errors/common';
import type { AnyFunction } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { deepEqual as compare } from '../../core/util/deep-equal';
import { inspect } from '../../core/util/inspect';
import { type Fields, isError, isObject } from '../../core/util/kind';
import { isRegExp } from '../../core/util/types';
import { failureOf, kSettings, type Owner, raise } from './fail';

const sources = lazy(() => require(import('./call-source')));

type Assertion = (this: Owner, ...args: unknown[]) => void;

function named(name: string, assertion: Assertion): Assertion {
  return Object.defineProperty(assertion, 'name', { value: name });
}

/** Each copy of ok() is its own function, because it finds its caller on the stack by identity. */
export function truthiness(name: string): Assertion {
  return named(name, function self(...args) {
    if (args[0]) return;
    raise(this, { actual: args[0], expected: true, operator: '==', stackStartFn: self }, args.slice(1), () => {
      if (args.length === 0) return 'No value argument passed to `assert.ok()`';
      const source = sources().callSource(self as AnyFunction);
      return source && `The expression evaluated to a falsy value:\n\n  ${source}\n`;
    });
  });
}

function comparison(
  name: string,
  holds: (actual: unknown, expected: unknown, owner: Owner) => boolean,
  operator = name,
): Assertion {
  return named(name, function self(actual, expected, ...message) {
    if (arguments.length < 2) throw ERR_MISSING_ARGS('actual', 'expected');
    if (!holds(actual, expected, this)) raise(this, { actual, expected, operator, stackStartFn: self }, message);
  });
}

function looselyEqual(actual: unknown, expected: unknown): boolean {
  // biome-ignore lint/suspicious/noDoubleEquals: this is what assert.equal() means
  return actual == expected || Object.is(actual, expected);
}

function strictlyDeepEqual(actual: unknown, expected: unknown, owner: Owner): boolean {
  return compare(actual, expected, owner?.[kSettings]?.skipPrototype ? 'anyPrototype' : 'strict');
}

function matching(operator: string, wanted: boolean): Assertion {
  return named(operator, function self(actual, expected, ...message) {
    if (!isRegExp(expected)) throw ERR_INVALID_ARG_TYPE('regexp', 'RegExp', expected);
    if (typeof actual === 'string' && (expected.exec(actual) !== null) === wanted) return;
    raise(this, { actual, expected, operator, stackStartFn: self }, message, () => {
      if (typeof actual === 'string') return describeMatch(actual, expected, wanted);
      return `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    });
  });
}

export function describeMatch(input: string, pattern: RegExp, wanted: boolean): string {
  const verb = wanted ? 'did not match' : 'was expected to not match';
  return `The input ${verb} the regular expression ${inspect(pattern)}. Input:\n\n${inspect(input)}\n`;
}

function fail(this: Owner, message?: unknown): never {
  if (isError(message)) throw message;
  const isDefault = message === undefined;
  throw failureOf(
    this,
    { message: isDefault ? 'Failed' : message, operator: 'fail', stackStartFn: fail },
    isDefault || undefined,
  );
}

function framesOf(stack: unknown): string[] {
  const start = typeof stack === 'string' ? stack.indexOf('\n    at') : -1;
  return start === -1 ? [] : (stack as string).slice(start + 1).split('\n');
}

function ifError(this: Owner, value: unknown): void {
  if (value === null || value === undefined) return;
  const { message, constructor: made, stack } = value as Fields;
  const hasMessage = isObject(value) && typeof message === 'string';
  const shown = hasMessage ? message || ((made as AnyFunction | undefined)?.name ?? '') : inspect(value);
  const error = failureOf(this, {
    message: `ifError got unwanted exception: ${shown}`,
    actual: value,
    expected: null,
    operator: 'ifError',
    stackStartFn: ifError,
  });

  // The stack goes on from where it meets that of the original error.
  const original = framesOf(stack);
  if (original.length > 0) {
    const own = `${error.stack}`.split('\n');
    const meeting = own.findIndex((line) => original.includes(line));
    error.stack = [...(meeting === -1 ? own : own.slice(0, meeting)), ...original].join('\n');
  }
  throw error;
}

export const valueAssertions = {
  fail,
  equal: comparison('equal', looselyEqual, '=='),
  notEqual: comparison('notEqual', (a, b) => !looselyEqual(a, b), '!='),
  deepEqual: comparison('deepEqual', (a, b) => compare(a, b, 'loose')),
  notDeepEqual: comparison('notDeepEqual', (a, b) => !compare(a, b, 'loose')),
  deepStrictEqual: comparison('deepStrictEqual', strictlyDeepEqual),
  notDeepStrictEqual: comparison('notDeepStrictEqual', (a, b, owner) => !strictlyDeepEqual(a, b, owner)),
  strictEqual: comparison('strictEqual', (a, b) => Object.is(a, b)),
  notStrictEqual: comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', (a, b) => compare(a, b, 'partial')),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),
  ifError,
};
