import type { HookOptions } from '../../core/async/hooks';
import { AsyncLocalStorage } from '../../core/async/local-storage';
import { AsyncResource } from '../../core/async/resource';
import { lazy } from '../../core/library/lazy';
import { currentScope } from '../../core/loop/execution';

const hooks = lazy(() => require(import('../../core/async/hooks')));

function createHook(options: HookOptions) {
  return new (hooks().AsyncHook)(options);
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId: () => currentScope().id,
  triggerAsyncId: () => currentScope().triggerId,
  executionAsyncResource: () => currentScope().resource,
  // The native resource types that hooks are told of.
  asyncWrapProviders: Object.freeze({ __proto__: null, NONE: 0, PROMISE: 29 }),
};
