import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkAbortSignal } from '../errors/validate';
import { lazy } from '../library/lazy';

// Takes the listener off the signal once its resource is collected.
const cleanup = lazy(() => new FinalizationRegistry<() => void>((stopListening) => stopListening()));

// Apart from aborted(), so that no closure here can hold the resource.
function listen(signal: AbortSignal, resource: WeakRef<object>): { promise: Promise<void>; stop: () => void } {
  const { promise, resolve } = Promise.withResolvers<void>();
  const onAbort = () => {
    cleanup().unregister(promise);
    if (resource.deref()) resolve();
  };
  signal.addEventListener('abort', onAbort, { once: true });
  return { promise, stop: () => signal.removeEventListener('abort', onAbort) };
}

export async function aborted(signal: unknown, resource: unknown): Promise<void> {
  checkAbortSignal(signal ?? null, 'signal');
  if (Object(resource) !== resource) throw ERR_INVALID_ARG_TYPE('resource', 'Object', resource);
  if ((signal as AbortSignal).aborted) return;
  const { promise, stop } = listen(signal as AbortSignal, new WeakRef(resource as object));
  cleanup().register(resource as object, stop, promise);
  return promise;
}
