// One call of a test's, suite's or hook's function. It ends with the first of: its result, an error
// thrown by anything it started, its timeout, or its signal.

import { AsyncLocalStorage } from '../../core/async/local-storage';
import type { AnyFunction } from '../../core/errors/validate';
import { addAbortListener } from '../../core/events/abort-listener';
import { clearTimeout, setTimeout, type Timeout } from '../../core/loop/timers';
import { isTestFailure, misuse, type TestFailure, testFailure } from './errors';
import type { Limits } from './options';
import type { Location } from './report';
import type { Test } from './test';

const current = new AsyncLocalStorage<Attempt>();

/** The attempt that started the code now running. */
export function currentAttempt(): Attempt | undefined {
  return current.getStore();
}

export class Attempt {
  /** In the order they began. */
  static readonly running = new Set<Attempt>();

  readonly #outcome = Promise.withResolvers<TestFailure | undefined>();
  #timer: Timeout | undefined;
  #abortListener: Disposable | undefined;

  constructor(
    readonly test: Test,
    readonly title: string,
    readonly location: Location,
  ) {}

  /** Resolves to the failure, if any. `task` starts at once. */
  run(task: () => unknown, { timeout, signal }: Limits): Promise<TestFailure | undefined> {
    if (signal?.aborted) return Promise.resolve(testFailure(signal.reason, 'testAborted'));
    Attempt.running.add(this);
    if (signal)
      this.#abortListener = addAbortListener(signal, () => this.end(testFailure(signal.reason, 'testAborted')));
    if (typeof timeout === 'number' && timeout !== Infinity) {
      const message = `test timed out after ${timeout}ms`;
      this.#timer = setTimeout(() => this.end(testFailure(message, 'testTimeoutFailure')), timeout);
    }
    current.run(this, async () => {
      try {
        const result = task();
        if (Object(result) === result) await result;
        this.end();
      } catch (error) {
        this.end(isTestFailure(error) ? error : testFailure(error, 'testCodeFailure'));
      }
    });
    return this.#outcome.promise;
  }

  /** Returns false if it had already ended. */
  end(failure?: TestFailure): boolean {
    clearTimeout(this.#timer);
    this.#abortListener?.[Symbol.dispose]();
    this.#outcome.resolve(failure);
    return Attempt.running.delete(this);
  }

  /** Calls `fn` with the context and, if it takes a second argument, a `done` callback. */
  call(fn: AnyFunction, context: object): unknown {
    if (fn.length < 2) return fn.call(context, context);
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    let calls = 0;
    const returned = fn.call(context, context, (error: unknown) => {
      if (++calls === 2) throw misuse('callback invoked multiple times', 'multipleCallbackInvocations');
      if (error) reject(error);
      else resolve();
    });
    if (!(returned instanceof Promise)) return promise;
    this.end(testFailure('passed a callback but also returned a Promise', 'callbackAndPromisePresent'));
    return Promise.all([returned, promise]);
  }
}
