// Turns what happens to a test into events. Results come in the order the tests were declared, however
// they overlap.

import { type Result, stopwatch, type TestData, type TestEvent } from './report';
import type { Test } from './test';

let lastId = -1;

export class Progress {
  readonly diagnostics: string[] = [];
  readonly #test: Test;
  readonly #id = ++lastId;
  #elapsed: (() => number) | undefined;
  #number = 0;
  #numberedChildren = 0;
  #reportedChildren = 0;
  #announced = false;
  #result: Result | 'left out' | undefined;

  constructor(test: Test) {
    this.#test = test;
  }

  get data(): TestData {
    const { name, lineage, parent, tags, definition } = this.#test;
    const parentId = parent ? parent.progress.#id : undefined;
    return { name, nesting: Math.max(lineage.length - 1, 0), testId: this.#id, parentId, tags, ...definition.location };
  }

  queued(): void {
    this.#write({ type: 'test:enqueue', data: { ...this.data, type: this.#test.definition.kind } });
  }

  started(): void {
    this.#takeNumber();
    this.#elapsed = stopwatch();
    this.#write({ type: 'test:dequeue', data: { ...this.data, type: this.#test.definition.kind } });
  }

  log(message: string, data: unknown): void {
    this.#write({ type: 'test:log', data: { ...this.data, message, data } });
  }

  finished(selected: boolean): void {
    this.#result = selected ? this.#makeResult() : 'left out';
    this.#test.harness.root.progress.#reportChildren();
  }

  #makeResult(): Result {
    const { failure, skip, todo, expectedFailure, definition } = this.#test;
    this.#takeNumber();
    const details = { duration_ms: this.#elapsed?.() ?? 0, type: definition.kind, ...(failure && { error: failure }) };
    const result: Result = { ...this.data, testNumber: this.#number, details };
    if (skip !== undefined) result.skip = skip;
    else if (todo !== undefined) result.todo = todo;
    else if (expectedFailure) result.expectFailure = expectedFailure.label;
    this.#write({ type: 'test:complete', data: { ...result, details: { ...details, passed: !failure } } });
    return result;
  }

  #takeNumber(): void {
    const { parent } = this.#test;
    if (parent) this.#number ||= ++parent.progress.#numberedChildren;
  }

  /** Returns whether all have been reported. */
  #reportChildren(): boolean {
    const { children } = this.#test;
    while (children[this.#reportedChildren] && children[this.#reportedChildren].progress.#report())
      this.#reportedChildren++;
    return this.#reportedChildren === children.length;
  }

  #report(): boolean {
    const result = this.#result;
    if (result === 'left out') return true;
    if (!this.#reportChildren() || !result) return false;
    const { nesting } = result;
    const { location } = this.#test.definition;
    this.#announce();
    if (this.#numberedChildren > 0)
      this.#write({ type: 'test:plan', data: { nesting: nesting + 1, count: this.#numberedChildren, ...location } });
    this.#write({ type: result.details.error ? 'test:fail' : 'test:pass', data: result });
    for (const message of this.diagnostics)
      this.#write({ type: 'test:diagnostic', data: { nesting, message, level: 'info', ...location } });
    return true;
  }

  #announce(): void {
    const { parent } = this.#test;
    if (this.#announced || !parent) return;
    this.#announced = true;
    parent.progress.#announce();
    this.#write({ type: 'test:start', data: this.data });
  }

  #write(event: TestEvent): void {
    this.#test.harness.report.write(event);
  }
}
