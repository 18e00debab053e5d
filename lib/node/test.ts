import { defineLazy } from '../internal/lazy';
import { register } from '../internal/test/assertions';
import { currentAttempt } from '../internal/test/attempt';
import { callerOf, declarer } from '../internal/test/declare';
import { currentTest } from '../internal/test/harness';
import type { HookKind } from '../internal/test/hooks';
import { MockTracker } from '../internal/test/mock/tracker';
import type { Limits } from '../internal/test/options';
import { setDefaultSnapshotSerializers, setResolveSnapshotPath } from '../internal/test/snapshots';

const test = declarer('test', currentTest);
const suite = declarer('suite', currentTest);

const hookDeclarer = (kind: HookKind) =>
  function hook(fn: unknown, limits?: Limits): void {
    currentTest().addHook(kind, fn, limits, callerOf(hook));
  };

defineLazy(test, 'run', () => require('../internal/test/run').run);

export default Object.assign(test, {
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
