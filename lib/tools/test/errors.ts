import { defineError } from '../../core/errors/define';
import { inspect } from '../../core/util/inspect';
import { isNativeError } from '../../core/util/types';

export type FailureType =
  | 'callbackAndPromisePresent'
  | 'cancelledByParent'
  | 'expectedFailure'
  | 'hookFailed'
  | 'multipleCallbackInvocations'
  | 'parentAlreadyFinished'
  | 'subtestsFailed'
  | 'testAborted'
  | 'testCodeFailure'
  | 'testTimeoutFailure'
  | 'uncaughtException'
  | 'unhandledRejection';

export type TestFailure = Error & { code: string; failureType: FailureType; cause: unknown };

const ERR_TEST_FAILURE = defineError('ERR_TEST_FAILURE', Error, (message: string) => message);

export function isError(value: unknown): value is Error {
  return isNativeError(value) || value instanceof Error;
}

/** Shows what a test threw, even if its own way to be inspected throws too. */
export function describe(thrown: unknown, colors = false): string {
  try {
    return inspect(thrown, { colors });
  } catch {
    return inspect(thrown, { colors, customInspect: false });
  }
}

export function isTestFailure(value: unknown): value is TestFailure {
  return isError(value) && Reflect.get(value, 'code') === 'ERR_TEST_FAILURE' && 'failureType' in value;
}

/** A failure that a call by the test's own code brings about. Its stack shows that call. */
export function misuse(message: string, failureType: FailureType): TestFailure {
  const failure = Object.assign(ERR_TEST_FAILURE(message), { failureType, cause: message });
  const [heading, ...frames] = `${failure.stack}`.split('\n');
  const caller = frames.findIndex((frame) => !frame.includes('node:internal/'));
  return Object.assign(failure, { stack: [heading, ...frames.slice(Math.max(caller, 0))].join('\n') });
}

export function testFailure(cause: unknown, failureType: FailureType, message?: string): TestFailure {
  const described = isError(cause) ? cause.message : cause;
  const failure = ERR_TEST_FAILURE(message ?? (typeof described === 'string' ? described : describe(described)));
  // The frames would all be the runner's own.
  failure.stack = `${failure}`;
  return Object.assign(failure, { failureType, cause });
}

/** Whether the test was stopped from outside, which is counted apart from failing. */
export function isCancellation({ failureType }: TestFailure): boolean {
  return failureType === 'cancelledByParent' || failureType === 'testAborted' || failureType === 'testTimeoutFailure';
}
