// Connects each hook that a lower room declares to the higher room that does the work.

import { connectCoreHooks } from '../core/library/hooks';
import { triggerUncaught } from '../host/process/uncaught';

export function connectHooks(): void {
  connectCoreHooks({
    reportUncaught: triggerUncaught,
    isBlob: (value) => value instanceof require(import('../streams/web/blob')).Blob,
    randomUuid: () => require(import('../io/crypto/random')).randomUUID(),
  });
}
