// Runs the tests that this process declares, and ties them to its life: uncaught errors, an empty
// loop, and the exit status.

import { optionEnabled, optionValue } from '../../core/library/options';
import { setImmediate } from '../../core/loop/immediates';
import { queueMicrotask } from '../../core/loop/ticks';
import { hasTimers } from '../../core/loop/timer-queue';
import { setTimeout } from '../../core/loop/timers';
import { posix as path } from '../../core/path/posix';
import { inspect } from '../../core/util/inspect';
import { Attempt, currentAttempt } from './attempt';
import type { CoverageRun } from './coverage/run';
import { isError, testFailure } from './errors';
import { setUpGlobally, type TearDown } from './global-setup';
import { coverageFromFlags, type Settings, settingsFromFlags } from './options';
import { reportersFromFlags } from './output';
import { Report, type Sink } from './report';
import { saveSnapshots } from './snapshots';
import { Test } from './test';
import { isRunnerChild, parentSink } from './wire';

const STALLED = 'Promise resolution is still pending but the event loop has already resolved';

const TIMER_CHECK_MS = 20;

let active: Harness | undefined;

/** Keeps the loop alive while a test is running and a timer may yet end it. */
function outlastTimers(): void {
  if (Attempt.running.size > 0 && hasTimers()) setTimeout(outlastTimers, TIMER_CHECK_MS);
}

/** The harness of this process, which is made when the first test or hook is declared. */
export function defaultHarness(): Harness {
  if (active) return active;
  if (isRunnerChild()) return new Harness(parentSink(), settingsFromFlags());
  const harness = new Harness(reportersFromFlags(), settingsFromFlags(), false, coverageFromFlags());
  const setupFile = optionValue('--test-global-setup');
  if (setupFile && !optionEnabled('--test')) harness.waitFor(setUpGlobally(setupFile));
  return harness;
}

/** Where a test or hook that is declared now belongs. */
export function currentTest(): Test {
  return currentAttempt()?.test ?? defaultHarness().root;
}

export class Harness {
  readonly report: Report;
  readonly root: Test;
  /** Among many files, a forgotten `only` must not silently leave tests out. */
  readonly honoursOnly: boolean;
  entryFile: string | undefined = process.argv[1];
  /** Runs after the last hook. */
  tearDown: TearDown | undefined;
  /** While files are being loaded, their tests wait. */
  #loading = optionEnabled('--test');
  #loaded = false;
  #ended = false;
  #cleanUp: Promise<void> | undefined;

  /** An `embedded` harness serves run(): it ends with its tests, and leaves the exit status alone. */
  constructor(
    sink: Sink,
    readonly settings: Settings,
    readonly embedded = false,
    coverage?: CoverageRun,
  ) {
    active = this;
    this.report = new Report(sink, coverage);
    this.honoursOnly = settings.only || !isRunnerChild();
    this.root = new Test(this, undefined, { kind: 'test', name: '<root>', options: {}, location: {} });
    this.root.state = 'running';
    this.root.runOnly = settings.only;
    for (const [event, listener] of this.#listeners) process.on(event, listener);
  }

  readonly #listeners = Object.entries({
    uncaughtException: (error: unknown) => this.#blame(error, 'uncaughtException'),
    unhandledRejection: (error: unknown) => this.#blame(error, 'unhandledRejection'),
    beforeExit: () => this.#onEmptyLoop(),
    exit: () => this.#end('The process exited before the test finished'),
  });

  /** Runs the tests of several files in this process. */
  async load(files: string[], loadFile: (file: string) => Promise<unknown>): Promise<void> {
    this.#loading = true;
    for (const file of files) {
      this.entryFile = file;
      try {
        await loadFile(file);
      } catch (error) {
        this.#addFailure(file, () => Promise.reject(error));
      }
    }
    this.#loading = false;
    this.#loaded = true;
    this.root.startChildren();
  }

  /** Holds the tests back until a global set-up has finished. */
  async waitFor(setUp: Promise<TearDown>): Promise<void> {
    this.#loading = true;
    this.tearDown = await setUp;
    this.#loading = false;
    this.root.startChildren();
  }

  startSoon(): void {
    if (this.#ended) throw new Error('A test was declared after the test run had ended');
    if (!this.#loading) queueMicrotask(() => this.root.startChildren());
  }

  noteOnly(test: Test): void {
    if (!this.honoursOnly) {
      test.context.diagnostic("'only' and 'runOnly' require the --test-only command-line option.");
      return;
    }
    for (let { parent } = test; parent && (parent.isSuite || parent === this.root); parent = parent.parent)
      parent.runOnly = true;
  }

  /** Clean-up cannot wait for an empty loop, since it may be what closes the last server. */
  onIdle(): void {
    if (this.#loading || (this.root.children.length === 0 && !this.embedded && !this.#loaded)) return;
    // A file that is still running may have awaited its last test, so it gets a turn to declare another.
    const defer: (task: () => void) => unknown = this.#loaded ? queueMicrotask : setImmediate;
    defer(async () => {
      if (!this.root.isIdle) return;
      await this.#runAfterHooks();
      if (this.embedded || this.settings.forceExit) await this.#end(STALLED);
      if (this.settings.forceExit) process.exit();
    });
  }

  #runAfterHooks(): Promise<void> {
    this.#cleanUp = Promise.resolve(this.#cleanUp)
      .then(() => this.root.runAfterHooks())
      .then(this.tearDown);
    return this.#cleanUp;
  }

  async #onEmptyLoop(): Promise<void> {
    const innermost = [...Attempt.running].at(-1);
    if (innermost) {
      // The test may be waiting for a timer that does not keep the loop alive, such as AbortSignal.timeout()'s.
      if (hasTimers()) return outlastTimers();
      innermost.end(testFailure(STALLED, 'cancelledByParent'));
      // Another turn, so that this is called again if the next test stalls too.
      setImmediate(() => {});
      return;
    }
    await this.#runAfterHooks();
    this.#end(STALLED);
  }

  #addFailure(file: string, fn: () => Promise<never>): void {
    const location = { file, line: 1, column: 1 };
    this.root.add({ kind: 'test', name: path.relative('', file), fn, options: {}, location, unfiltered: true });
  }

  #blame(error: unknown, type: 'uncaughtException' | 'unhandledRejection'): void {
    const attempt = currentAttempt();
    if (attempt?.end(testFailure(error, type))) return;
    const { file, line, column } = attempt?.location ?? {};
    const place = file ? ` at ${path.relative('', file)}:${line}:${column}` : '';
    const shown = isError(error) && attempt ? `${error}` : inspect(error);
    const event = `${type === 'uncaughtException' ? 'an uncaughtException' : 'an unhandledRejection'} event`;
    this.report.note(
      attempt
        ? `Error: ${attempt.title}${place} generated asynchronous activity after the test ended. This activity created the error "${shown}" and would have caused the test to fail, but instead triggered ${event}.`
        : `Error: Code outside of any test triggered ${event}: ${shown}`,
    );
    this.report.success = false;
  }

  #end(reasonForUnfinished: string): Promise<void> | undefined {
    if (this.#ended) return;
    this.#ended = true;
    for (const [event, listener] of this.#listeners) process.off(event, listener);
    for (const test of this.root.children) test.abandon(reasonForUnfinished);
    if (this.root.failure) {
      const details = { duration_ms: 0, type: 'test' as const, error: this.root.failure };
      const data = { name: this.entryFile ?? this.root.name, nesting: 0 };
      this.report.write({ type: 'test:start', data });
      this.report.write({ type: 'test:fail', data: { ...data, testNumber: 0, details } });
    }
    saveSnapshots();
    if (this.embedded) active = undefined;
    const written = this.report.end(!this.embedded && isRunnerChild() ? this.entryFile : undefined);
    if (!this.embedded && !this.report.success) process.exitCode ||= 1;
    return written;
  }
}
