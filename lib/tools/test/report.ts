// The events of a run, and the counts made from them.

import type { CoverageRun } from './coverage/run';
import type { Summary } from './coverage/summary';
import { isCancellation, type TestFailure } from './errors';

export interface Location {
  file?: string;
  line?: number;
  column?: number;
}

export interface TestData extends Location {
  name: string;
  nesting: number;
  testId?: number;
  parentId?: number;
  tags?: readonly string[];
}

export interface Result extends TestData {
  testNumber: number;
  details: { duration_ms: number; type: 'test' | 'suite'; error?: TestFailure; passed?: boolean };
  skip?: string | boolean;
  todo?: string | boolean;
  expectFailure?: string | boolean;
}

export type Counts = Record<
  'tests' | 'suites' | 'passed' | 'failed' | 'cancelled' | 'skipped' | 'todo' | 'topLevel',
  number
>;

export type TestEvent =
  | { type: 'test:enqueue' | 'test:dequeue'; data: TestData & { type: 'test' | 'suite' } }
  | { type: 'test:start'; data: TestData }
  | { type: 'test:pass' | 'test:fail' | 'test:complete'; data: Result }
  | { type: 'test:plan'; data: Location & { nesting: number; count: number } }
  | { type: 'test:diagnostic'; data: Location & { nesting: number; message: string; level: string } }
  | { type: 'test:log'; data: TestData & { message: string; data: unknown } }
  | { type: 'test:stdout' | 'test:stderr'; data: { file: string; message: string } }
  | { type: 'test:coverage'; data: { nesting: number; summary: Summary } }
  | { type: 'test:interrupted'; data: { tests: TestData[] } }
  | { type: 'test:watch:drained' | 'test:watch:restarted'; data?: undefined }
  | { type: 'test:summary'; data: { success: boolean; counts: Counts; duration_ms: number; file?: string } };

export interface Sink {
  write(event: TestEvent): void;
  /** Does what it can before it returns, since the process may be exiting. */
  end(): Promise<void> | undefined;
  /** A test or hook has begun that may be silent for `timeout` milliseconds. */
  allow?(timeout: number): void;
}

const { hrtime } = process;

/** Returns a function that gives the milliseconds since this call. */
export function stopwatch(): () => number {
  const start = hrtime.bigint();
  return () => Number(hrtime.bigint() - start) / 1e6;
}

export class Report {
  success = true;
  readonly #elapsed = stopwatch();
  readonly #notes: string[] = [];
  readonly #counts: Counts = {
    tests: 0,
    failed: 0,
    passed: 0,
    cancelled: 0,
    skipped: 0,
    todo: 0,
    topLevel: 0,
    suites: 0,
  };

  constructor(
    readonly sink: Sink,
    readonly coverage?: CoverageRun,
  ) {}

  write(event: TestEvent): void {
    if (event.type === 'test:pass' || event.type === 'test:fail') this.#count(event.data);
    this.sink.write(event);
  }

  /** Keeps a message that belongs to no test for the end. */
  note(message: string): void {
    this.#notes.push(message);
  }

  /** The report of one `file` leaves the plan and the totals to the run that it is part of. */
  end(file?: string): Promise<void> | undefined {
    const counts = this.#counts;
    const duration_ms = this.#elapsed();
    const { tests, suites, passed: pass, failed: fail, cancelled, skipped, todo } = counts;
    const summary = this.#summarizeCoverage();
    if (file === undefined) {
      this.write({ type: 'test:plan', data: { nesting: 0, count: counts.topLevel } });
      for (const total of Object.entries({ tests, suites, pass, fail, cancelled, skipped, todo, duration_ms }))
        this.note(total.join(' '));
    }
    for (const message of this.#notes)
      this.write({ type: 'test:diagnostic', data: { nesting: 0, message, level: 'info' } });
    if (summary) this.write({ type: 'test:coverage', data: { nesting: 0, summary } });
    this.write({ type: 'test:summary', data: { success: this.success, counts, duration_ms, file } });
    return this.sink.end();
  }

  #summarizeCoverage(): Summary | undefined {
    if (!this.coverage) return undefined;
    let summary: Summary | undefined;
    let problems: string[];
    try {
      summary = this.coverage.summarize();
      problems = require(import('./coverage/run')).missedThresholds(summary);
    } catch (error) {
      problems = [`Warning: Could not report code coverage. ${error}`];
    }
    for (const problem of problems) this.note(problem);
    if (problems.length > 0) this.success = false;
    return summary;
  }

  #count(result: Result): void {
    const counts = this.#counts;
    const { error, type } = result.details;
    if (result.nesting === 0) result.testNumber = ++counts.topLevel;
    if (error && result.todo === undefined) this.success = false;
    if (type === 'suite') {
      counts.suites++;
      return;
    }
    counts.tests++;
    if (result.skip !== undefined) counts.skipped++;
    else if (result.todo !== undefined) counts.todo++;
    else if (!error) counts.passed++;
    else counts[isCancellation(error) ? 'cancelled' : 'failed']++;
  }
}
