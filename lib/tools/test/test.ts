// A node of the tree of tests: a test, a suite, or the root that stands for the file.

import { AbortError } from '../../core/errors/common';
import { type AnyFunction, checkFunction } from '../../core/errors/validate';
import { AbortController, type AbortSignal } from '../../core/events/abort';
import { assert } from '../assert/public';
import { Attempt } from './attempt';
import { SuiteContext, TestContext } from './context';
import { isCancellation, misuse, type TestFailure, testFailure } from './errors';
import { isSelected } from './filter';
import type { Harness } from './harness';
import { type Hook, type HookKind, runHooks } from './hooks';
import type { MockTracker } from './mock/tracker';
import * as parse from './options';
import { Plan } from './plan';
import { Progress } from './progress';
import type { Location } from './report';

export interface Definition {
  kind: 'test' | 'suite';
  name: string;
  fn?: AnyFunction;
  options: parse.TestOptions;
  location: Location;
  /** It stands for a file that failed to load, which no filter may hide. */
  unfiltered?: boolean;
}

export class Test {
  readonly name: string;
  /** Its ancestors below the root, and then itself. */
  readonly lineage: Test[];
  readonly children: Test[] = [];
  readonly context: SuiteContext;
  readonly progress: Progress;
  readonly tags: readonly string[];
  readonly only: boolean;
  /** The file that was being run when it was declared. */
  readonly entryFile: string | undefined;
  readonly expectedFailure: parse.ExpectedFailure | undefined;
  /** Whether children need `only` to run. */
  runOnly = false;
  skip: string | true | undefined;
  todo: string | true | undefined;
  plan: Plan | undefined;
  mock: MockTracker | undefined;
  failure: TestFailure | undefined;
  state: 'waiting' | 'running' | 'closing' | 'finished' = 'waiting';

  readonly #hooks: Record<HookKind, Hook[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  readonly #concurrency: number;
  readonly #timeout: number;
  readonly #attempt: Attempt;
  readonly #finished = Promise.withResolvers<void>();
  #controller: AbortController | undefined;
  /** What children wait for: a suite's function, and `before` hooks. */
  #setUp: Promise<unknown> | undefined;
  #waitingHooks = 0;
  #started = 0;
  #active = 0;

  constructor(
    readonly harness: Harness,
    readonly parent: Test | undefined,
    readonly definition: Definition,
  ) {
    const { kind, name, options, location } = definition;
    parse.checkLimits(options);
    this.name = name;
    this.entryFile = harness.entryFile;
    this.lineage = parent ? [...parent.lineage, this] : [];
    this.only = Boolean(options.only);
    this.skip = parse.parseReason(options.skip);
    this.todo = parse.parseReason(options.todo) ?? (parent?.todo === undefined ? undefined : true);
    this.tags = parse.parseTags(options.tags, parent?.tags);
    this.expectedFailure = parse.parseExpectedFailure(options.expectFailure) ?? parent?.expectedFailure;
    this.#concurrency = parse.parseConcurrency(options.concurrency, Infinity) ?? (parent ? parent.#concurrency : 1);
    this.#timeout = options.timeout ?? (parent ? parent.#timeout : Infinity);
    if (options.plan !== undefined) this.plan = new Plan(options.plan);
    this.context = kind === 'suite' ? new SuiteContext(this) : new TestContext(this);
    this.progress = new Progress(this);
    this.#attempt = new Attempt(this, `Test "${name}"`, location);
  }

  get isSuite(): boolean {
    return this.definition.kind === 'suite';
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.state === 'finished') this.#controller.abort(new AbortError());
    return this.#controller.signal;
  }

  get isIdle(): boolean {
    return this.#active === 0 && this.#started === this.children.length;
  }

  add(definition: Definition): Promise<void> {
    const isLate = this.parent !== undefined && (this.state === 'closing' || this.state === 'finished');
    const parent = isLate ? this.harness.root : this;
    const child = new Test(this.harness, parent, definition);
    parent.children.push(child);
    child.progress.queued();
    if (isLate)
      child.failure = misuse('test could not be started because its parent finished', 'parentAlreadyFinished');
    else if (child.isSuite && child.skip === undefined && !definition.options.signal?.aborted) child.#build();
    if (child.only) this.harness.noteOnly(child);
    parent.plan?.count();
    if (parent.parent === undefined) this.harness.startSoon();
    else parent.startChildren();
    // A suite's tests start only once its function has returned, so waiting for one there would never end.
    return parent.isSuite ? Promise.resolve() : child.#finished.promise;
  }

  addHook(kind: HookKind, fn: unknown = () => {}, limits: parse.Limits = {}, location: Location = {}): void {
    checkFunction(fn, 'fn');
    parse.checkLimits(limits);
    const hook = { kind, fn, limits, location };
    if (kind !== 'before' || this.state === 'waiting') {
      this.#hooks[kind].push(hook);
      return;
    }
    // It runs at once, unless an earlier one has yet to finish.
    const mustWait =
      this.#waitingHooks++ > 0 || Attempt.running.values().some((each) => each.test === this && each !== this.#attempt);
    const run = async () => {
      this.#waitingHooks--;
      this.fail(await runHooks([hook], this));
    };
    const earlier = this.#setUp;
    const setUp = Promise.all([earlier, mustWait && earlier ? earlier.then(run) : run()]).then(() => {
      if (this.#setUp === setUp) this.#setUp = undefined;
      this.startChildren();
    });
    this.#setUp = setUp;
  }

  /** The first failure stands. */
  fail(failure: TestFailure | undefined): void {
    this.failure ??= failure;
  }

  startChildren(): void {
    if (this.state !== 'running' || this.#setUp) return;
    while (this.#active < this.#concurrency && this.#started < this.children.length) {
      const child = this.children[this.#started++];
      if (child.state !== 'waiting') continue;
      this.#active++;
      child.#run().then(() => {
        this.#active--;
        this.startChildren();
      });
    }
    if (this.parent === undefined && this.isIdle) this.harness.onIdle();
  }

  async runAfterHooks(): Promise<void> {
    this.fail(await runHooks(this.#hooks.after.splice(0), this));
  }

  /** Ends it and its descendants now, without their hooks. */
  abandon(reason: string): void {
    if (this.state === 'finished') return;
    for (const child of this.children) child.abandon(reason);
    this.#cancel(reason);
    this.#finish();
  }

  #cancel(reason: string): void {
    const { signal } = this.definition.options;
    this.fail(signal?.aborted ? testFailure(signal.reason, 'testAborted') : testFailure(reason, 'cancelledByParent'));
    this.#attempt.end(this.failure);
  }

  #build(): void {
    const { fn, location } = this.definition;
    const attempt = new Attempt(this, this.#attempt.title, location);
    this.#setUp = attempt.run(() => fn?.call(this.context, this.context), {}).then((failure) => this.fail(failure));
  }

  /** Resolves once every nested suite has declared its tests. */
  async #built(): Promise<void> {
    await this.#setUp;
    this.#setUp = undefined;
    for (const child of this.children) if (child.isSuite) await child.#built();
  }

  async #run(): Promise<void> {
    if (this.isSuite) await this.#built();
    if (this.state !== 'waiting') return;
    if (!this.failure && !this.definition.unfiltered && !isSelected(this)) {
      this.#finish(false);
      return;
    }
    this.progress.started();
    if (this.parent?.failure?.failureType === 'hookFailed') this.fail(this.parent.failure);
    if (this.skip === undefined && !this.failure) await this.#runWithHooks();
    await this.#cancelChildren();
    this.#finish();
  }

  async #runWithHooks(): Promise<void> {
    const ancestors = this.isSuite ? [] : [this.harness.root, ...this.lineage.slice(0, -1)];
    const setUp = [...ancestors.flatMap((test) => test.#hooks.beforeEach), ...this.#hooks.before];
    if (setUp.length > 0) this.fail(await runHooks(setUp, this));
    if (!this.failure) {
      this.state = 'running';
      const { options } = this.definition;
      const timeout = this.#timeout === Infinity && !this.isSuite ? this.harness.settings.timeout : this.#timeout;
      const limits = { signal: options.signal, timeout: options.timeout ?? timeout };
      this.harness.report.sink.allow?.(this.isSuite && limits.timeout === Infinity ? 0 : limits.timeout);
      this.fail(await this.#attempt.run(() => this.#runBody(), limits));
    }
    if (this.state === 'finished') return;
    this.state = 'closing';
    if (this.failure && isCancellation(this.failure)) this.#controller?.abort();
    await this.#cancelChildren();
    this.#judge();
    const cleanUp = [...ancestors.reverse().flatMap((test) => test.#hooks.afterEach), ...this.#hooks.after];
    this.fail(await runHooks(cleanUp, this));
  }

  async #runBody(): Promise<void> {
    const { fn } = this.definition;
    if (this.isSuite) this.startChildren();
    else if (fn) await this.#attempt.call(fn, this.context);
    await this.#setUp;
    for (const child of this.children) await child.#finished.promise;
    await this.plan?.verify();
  }

  /** Those that are running still get their clean-up hooks. */
  async #cancelChildren(): Promise<void> {
    const reason = 'test did not finish before its parent and was cancelled';
    for (const [index, child] of this.children.entries()) {
      if (index >= this.#started) child.abandon(reason);
      else if (child.state === 'waiting' || child.state === 'running') child.#cancel(reason);
    }
    for (const child of this.children) await child.#finished.promise;
  }

  #judge(): void {
    const failed = this.children.filter((child) => child.failure && child.todo === undefined).length;
    if (failed > 0) this.fail(testFailure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed'));
    const { expectedFailure, failure } = this;
    if (!expectedFailure || this.skip !== undefined || (failure && isCancellation(failure))) return;
    if (!failure) {
      // With subtests, it is they that were expected to fail.
      if (this.children.length === 0) this.fail(testFailure('test was expected to fail but passed', 'expectedFailure'));
      return;
    }
    try {
      (assert.throws as AnyFunction)(() => {
        throw failure.cause;
      }, expectedFailure.match);
      this.failure = undefined;
    } catch (mismatch) {
      const message = 'The test failed, but the error did not match the expected validation';
      this.failure = testFailure(mismatch, 'testCodeFailure', message);
    }
  }

  #finish(selected = true): void {
    if (this.state === 'finished') return;
    this.state = 'finished';
    this.plan?.cancel();
    try {
      this.mock?.reset();
    } catch (error) {
      this.fail(testFailure(error, 'testCodeFailure'));
    }
    this.#controller?.abort(new AbortError());
    this.progress.finished(selected);
    this.#finished.resolve();
  }
}
