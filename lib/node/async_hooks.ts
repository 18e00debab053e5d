import { execution } from '../internal/async/execution';
import type { HookOptions } from '../internal/async/hooks';
import { AsyncLocalStorage } from '../internal/async/local-storage';
import { AsyncResource } from '../internal/async/resource';
import { lazy } from '../internal/lazy';

const hooks = lazy<typeof import('../internal/async/hooks')>(() => require('../internal/async/hooks'));

function createHook(options: HookOptions) {
  return new (hooks().AsyncHook)(options);
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId: () => execution.scope.id,
  triggerAsyncId: () => execution.scope.triggerId,
  executionAsyncResource: () => execution.scope.resource,
  // The native resource types that hooks are told of.
  asyncWrapProviders: Object.freeze({ __proto__: null, NONE: 0, PROMISE: 29 }),
};
