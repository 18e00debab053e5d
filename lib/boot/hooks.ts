// Connects each hook that a lower room declares to the higher room that does the work.

import { connectCoreHooks } from '../core/library/hooks';
import { defineLazyFunctions } from '../core/library/lazy';
import { findSourceMap } from '../host/modules/source-maps/registry';
import { stdioHooks } from '../host/process/stdio-streams';
import { hasUncaughtExceptionCaptureCallback, offerToProgram, triggerUncaught } from '../host/process/uncaught';

export function connectHooks(): void {
  connectCoreHooks({
    reportUncaught: triggerUncaught,
    isUncaughtWatched: () =>
      process.listenerCount('uncaughtException') > 0 ||
      hasUncaughtExceptionCaptureCallback() ||
      Reflect.get(process, '_fatalException') !== offerToProgram,
    isBlob: (value) => value instanceof require(import('../streams/web/blob')).Blob,
    randomUuid: () => require(import('../io/crypto/random')).randomUUID(),
    findOrigin: (script, line, column) => findSourceMap(script)?.findOrigin(line, column),
  });
  stdioHooks.setBlocking = (stream, blocks) => require(import('../compat/blocking-output')).setBlocking(stream, blocks);
  defineLazyFunctions(process, () => require(import('../compat/process-binding')), ['binding']);
  const names = () => require(import('../compat/process-names'));
  defineLazyFunctions(process, names, ['_getActiveRequests', '_debugProcess', '_debugEnd']);
  Object.defineProperty(process, 'moduleLoadList', { get: () => names().moduleLoadList(), configurable: true });
}
