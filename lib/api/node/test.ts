import { defineLazy } from '../../core/library/lazy';
import { register } from '../../tools/test/assertions';
import { currentAttempt } from '../../tools/test/attempt';
import { callerOf, declarer } from '../../tools/test/declare';
import { currentTest } from '../../tools/test/harness';
import type { HookKind } from '../../tools/test/hooks';
import { MockTracker } from '../../tools/test/mock/tracker';
import type { Limits } from '../../tools/test/options';
import { setDefaultSnapshotSerializers, setResolveSnapshotPath } from '../../tools/test/snapshots';

const test = declarer('test', currentTest);
const suite = declarer('suite', currentTest);

const hookDeclarer = (kind: HookKind) =>
  function hook(fn: unknown, limits?: Limits): void {
    currentTest().addHook(kind, fn, limits, callerOf(hook));
  };

defineLazy(test, 'run', () => require(import('../../tools/test/run')).run);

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
