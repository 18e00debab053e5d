// The function that scripts get as node:test.

import { defineLazyValue } from '../../core/library/lazy';
import { register } from './assertions';
import { currentAttempt } from './attempt';
import { callerOf, declarer } from './declare';
import { currentTest } from './harness';
import type { HookKind } from './hooks';
import { MockTracker } from './mock/tracker';
import type { Limits } from './options';
import { setDefaultSnapshotSerializers, setResolveSnapshotPath } from './snapshots';

const test = declarer('test', currentTest);
const suite = declarer('suite', currentTest);

const hookDeclarer = (kind: HookKind) =>
  function hook(fn: unknown, limits?: Limits): void {
    currentTest().addHook(kind, fn, limits, callerOf(hook));
  };

defineLazyValue(test, 'run', () => require(import('./run')).run);

export const nodeTest = Object.assign(test, {
  after: hookDeclarer('after'),
  afterEach: hookDeclarer('afterEach'),
  before: hookDeclarer('before'),
  beforeEach: hookDeclarer('beforeEach'),
  describe: suite,
  getTestContext: () => currentAttempt()?.test.context,
  it: test,
  suite,
  test,
  mock: new MockTracker(),
  snapshot: { setDefaultSnapshotSerializers, setResolveSnapshotPath },
  assert: { register },
});
