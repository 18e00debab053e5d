// Assertions about what is thrown or rejected.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_RETURN_VALUE } from '../../core/errors/common';
import { type AnyFunction, checkFunction } from '../../core/errors/validate';
import { isDeepStrictEqual } from '../../core/util/deep-equal';
import { inspect } from '../../core/util/inspect';
import { type Fields, inheritsFrom, isError, isObject } from '../../core/util/kind';
import { isPromise, isRegExp } from '../../core/util/types';
import { AssertionError } from './assertion-error';
import { ERR_AMBIGUOUS_ARGUMENT } from './errors';
import { failureOf, type Owner } from './fail';
import { describeMatch } from './values';

/** Undefined if nothing was thrown. */
type Outcome = { thrown: unknown } | undefined;

interface Check {
  owner: Owner;
  assertion: { name: string };
  noun: 'exception' | 'rejection';
}

function outcomeOf(fn: unknown): Outcome {
  checkFunction(fn, 'fn');
  try {
    fn();
  } catch (thrown) {
    return { thrown };
  }
}

function isPromiseLike(value: unknown): value is Promise<unknown> {
  return (
    isPromise(value) ||
    (isObject(value) && typeof (value as Fields).then === 'function' && typeof (value as Fields).catch === 'function')
  );
}

async function settlementOf(source: unknown): Promise<Outcome> {
  const isFunction = typeof source === 'function';
  const promise = isFunction ? source() : source;
  if (!isPromiseLike(promise)) {
    throw isFunction
      ? ERR_INVALID_RETURN_VALUE('instance of Promise', 'promiseFn', promise)
      : ERR_INVALID_ARG_TYPE('promiseFn', ['Function', 'Promise'], source);
  }
  try {
    await promise;
  } catch (thrown) {
    return { thrown };
  }
}

function describeDifference(actual: unknown, expected: unknown, message?: unknown): string {
  return new AssertionError({ actual, expected, message, operator: 'deepStrictEqual' }).message;
}

function fieldMatches(actual: unknown, expected: unknown): boolean {
  return typeof actual === 'string' && isRegExp(expected) && expected.exec(actual) !== null;
}

// Its name heads each side of the diff.
class Comparison {
  [key: string]: unknown;
}

// Each of these says how `thrown` falls short, or gives undefined if it does not.

function fieldsMismatch(thrown: Fields, expected: Fields): string | undefined {
  const keys = isError(expected) ? [...Object.keys(expected), 'name', 'message'] : Object.keys(expected);
  if (keys.length === 0) throw ERR_INVALID_ARG_VALUE('error', expected, 'may not be an empty object');
  const matched = keys.filter((key) => fieldMatches(thrown[key], expected[key]));
  if (keys.every((key) => matched.includes(key) || (key in thrown && isDeepStrictEqual(thrown[key], expected[key]))))
    return;

  const [found, wanted] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in thrown) found[key] = thrown[key];
    wanted[key] = matched.includes(key) ? thrown[key] : expected[key];
  }
  return describeDifference(found, wanted);
}

function classMismatch(thrown: unknown, expected: AnyFunction): string {
  const start = `The error is expected to be an instance of "${expected.name}". Received`;
  if (!isError(thrown)) return `${start} "${inspect(thrown, { depth: -1 })}"`;
  const name = thrown.constructor?.name || thrown.name;
  const received = name === expected.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
  return `${start} ${received}${thrown.message ? `\n\nError message:\n\n${thrown.message}` : ''}`;
}

function isInstance(thrown: unknown, expected: AnyFunction): boolean {
  return expected.prototype !== undefined && thrown instanceof expected;
}

function isErrorClass(candidate: unknown): boolean {
  return candidate === Error || inheritsFrom(Error, candidate);
}

function functionMismatch(thrown: unknown, expected: AnyFunction): string | undefined {
  if (isInstance(thrown, expected)) return;
  if (isErrorClass(expected)) return classMismatch(thrown, expected);
  const verdict = expected.call({}, thrown);
  if (verdict === true) return;
  const name = expected.name ? `"${expected.name}" ` : '';
  const caught = isError(thrown) ? `\n\nCaught error:\n\n${thrown}` : '';
  return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

function mismatch(thrown: unknown, expected: unknown, message: unknown): unknown {
  if (typeof expected !== 'function' && !isRegExp(expected) && !isObject(thrown))
    return describeDifference(thrown, expected, message);
  let reason: string | undefined;
  if (typeof expected === 'function') reason = functionMismatch(thrown, expected as AnyFunction);
  else if (!isRegExp(expected)) reason = fieldsMismatch(thrown as Fields, expected as Fields);
  else if (expected.exec(String(thrown)) === null) reason = describeMatch(String(thrown), expected, true);
  return reason && (message || reason);
}

function checkUnambiguous(thrown: unknown, message: string): void {
  const text = isObject(thrown) ? (thrown as Fields).message : thrown;
  if (text !== message) return;
  throw ERR_AMBIGUOUS_ARGUMENT(
    'error/message',
    `The error ${isObject(thrown) ? 'message ' : ''}"${text}" is identical to the message.`,
  );
}

function ending(message: unknown): string {
  return message ? `: ${message}` : '.';
}

function requireThrown({ owner, assertion, noun }: Check, outcome: Outcome, args: unknown[]): void {
  const hasOnlyMessage = typeof args[0] === 'string' && args.length === 1;
  const [expected, message] = hasOnlyMessage ? [undefined, args[0]] : args;
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw ERR_INVALID_ARG_TYPE('error', ['Function', 'Error', 'RegExp', 'Object'], expected);
  }
  const failure = { actual: outcome?.thrown, expected, operator: assertion.name, stackStartFn: assertion };
  if (!outcome) {
    const name = (expected as Fields | undefined)?.name;
    throw failureOf(owner, {
      ...failure,
      message: `Missing expected ${noun}${name ? ` (${name})` : ''}${ending(message)}`,
    });
  }
  if (hasOnlyMessage) checkUnambiguous(outcome.thrown, message as string);
  const reason = expected && mismatch(outcome.thrown, expected, message);
  if (reason) throw failureOf(owner, { ...failure, message: reason }, !message);
}

function isUnwanted(thrown: unknown, expected: unknown): boolean {
  if (isRegExp(expected)) return expected.exec(String(thrown)) !== null;
  if (typeof expected !== 'function') throw ERR_INVALID_ARG_TYPE('expected', ['Function', 'RegExp'], expected);
  return isInstance(thrown, expected as AnyFunction) || (!isErrorClass(expected) && expected.call({}, thrown) === true);
}

function forbidThrown({ owner, assertion, noun }: Check, outcome: Outcome, args: unknown[]): void {
  if (!outcome) return;
  const { thrown } = outcome;
  const [expected, custom] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (expected && !isUnwanted(thrown, expected)) throw thrown;
  const message = `Got unwanted ${noun}${ending(custom)}\nActual message: "${(thrown as Fields | undefined)?.message}"`;
  throw failureOf(owner, { actual: thrown, expected, message, operator: assertion.name, stackStartFn: assertion });
}

function throws(this: Owner, fn: unknown, ...args: unknown[]): void {
  requireThrown({ owner: this, assertion: throws, noun: 'exception' }, outcomeOf(fn), args);
}

async function rejects(this: Owner, source: unknown, ...args: unknown[]): Promise<void> {
  requireThrown({ owner: this, assertion: rejects, noun: 'rejection' }, await settlementOf(source), args);
}

function doesNotThrow(this: Owner, fn: unknown, ...args: unknown[]): void {
  forbidThrown({ owner: this, assertion: doesNotThrow, noun: 'exception' }, outcomeOf(fn), args);
}

async function doesNotReject(this: Owner, source: unknown, ...args: unknown[]): Promise<void> {
  forbidThrown({ owner: this, assertion: doesNotReject, noun: 'rejection' }, await settlementOf(source), args);
}

export const exceptionAssertions = { throws, rejects, doesNotThrow, doesNotReject };
