import type { AnyFunction } from '../../core/errors/validate';
import { Attempt } from './attempt';
import { type TestFailure, testFailure } from './errors';
import type { Limits } from './options';
import type { Location } from './report';
import type { Test } from './test';

export type HookKind = 'before' | 'after' | 'beforeEach' | 'afterEach';

export interface Hook {
  kind: HookKind;
  fn: AnyFunction;
  limits: Limits;
  location: Location;
}

/** Runs the hooks in turn with the context of `test`. A failure stops set-up, but not clean-up. */
export async function runHooks(hooks: Hook[], test: Test): Promise<TestFailure | undefined> {
  let first: TestFailure | undefined;
  for (const { kind, fn, limits, location } of hooks) {
    const attempt = new Attempt(test, `Test hook "${kind}"`, location);
    const timeout = limits.timeout ?? test.harness.settings.timeout;
    test.harness.report.sink.allow?.(timeout);
    const failure = await attempt.run(() => attempt.call(fn, test.context), { timeout, signal: limits.signal });
    if (failure) first ??= testFailure(failure.cause, 'hookFailed', `failed running ${kind} hook`);
    if (first && kind.startsWith('before')) break;
  }
  return first;
}
