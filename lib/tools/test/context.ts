// What the function of a suite, test or hook is given.

import { checkString } from '../../core/errors/validate';
import type { AbortSignal } from '../../core/events/abort';
import { assertionsFor } from './assertions';
import { callerOf, declarer } from './declare';
import type { TestFailure } from './errors';
import { MockTracker } from './mock/tracker';
import { type Limits, parseReason } from './options';
import { Plan } from './plan';
import type { Test } from './test';
import { type WaitOptions, waitFor } from './wait-for';

export class SuiteContext {
  readonly #test: Test;

  constructor(test: Test) {
    this.#test = test;
  }

  get name(): string {
    return this.#test.name;
  }

  get fullName(): string {
    return this.#test.lineage.map(({ name }) => name).join(' > ') || this.name;
  }

  get filePath(): string | undefined {
    return (this.#test.lineage[0] ?? this.#test).entryFile;
  }

  get signal(): AbortSignal {
    return this.#test.signal;
  }

  get passed(): boolean {
    return this.#test.failure === undefined;
  }

  /** Failed tests are never run again. */
  get attempt(): number {
    return 0;
  }

  diagnostic(message: string): void {
    const test = this.#test;
    if (test.parent) test.progress.diagnostics.push(`${message}`);
    else test.harness.report.note(`${message}`);
  }

  log(message: string, data?: unknown): void {
    checkString(message, 'message');
    this.#test.progress.log(message, data);
  }
}

export class TestContext extends SuiteContext {
  readonly #test: Test;
  #assert: object | undefined;
  #declare: ReturnType<typeof declarer> | undefined;

  constructor(test: Test) {
    super(test);
    this.#test = test;
  }

  get test() {
    this.#declare ??= declarer('test', () => this.#test);
    return this.#declare;
  }

  get assert(): object {
    this.#assert ??= assertionsFor(this, () => this.#test.plan?.count());
    return this.#assert;
  }

  get mock(): MockTracker {
    this.#test.mock ??= new MockTracker();
    return this.#test.mock;
  }

  get error(): TestFailure | null {
    return this.#test.failure ?? null;
  }

  get tags(): readonly string[] {
    return this.#test.tags;
  }

  get workerId(): number | undefined {
    return Number(process.env.NODE_TEST_WORKER_ID) || undefined;
  }

  plan(count: number, options?: { wait?: boolean | number }): void {
    if (this.#test.plan) throw new Error('cannot set plan more than once');
    this.#test.plan = new Plan(count, options);
  }

  runOnly(value: boolean): void {
    if (this.#test.harness.honoursOnly) this.#test.runOnly = Boolean(value);
    else if (value) this.diagnostic("'only' and 'runOnly' require the --test-only command-line option.");
  }

  skip(message?: string): void {
    this.#test.skip = parseReason(message) ?? true;
  }

  todo(message?: string): void {
    this.#test.todo = parseReason(message) ?? true;
  }

  before(fn: unknown, limits?: Limits): void {
    this.#test.addHook('before', fn, limits, callerOf(this.before));
  }

  after(fn: unknown, limits?: Limits): void {
    this.#test.addHook('after', fn, limits, callerOf(this.after));
  }

  beforeEach(fn: unknown, limits?: Limits): void {
    this.#test.addHook('beforeEach', fn, limits, callerOf(this.beforeEach));
  }

  afterEach(fn: unknown, limits?: Limits): void {
    this.#test.addHook('afterEach', fn, limits, callerOf(this.afterEach));
  }

  waitFor(condition: unknown, options?: WaitOptions): Promise<unknown> {
    return waitFor(condition, options);
  }
}
