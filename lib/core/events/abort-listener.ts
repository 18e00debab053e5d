import { AbortError, ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkAbortSignal, checkFunction } from '../errors/validate';
import { queueMicrotask } from '../loop/ticks';

/** An option of addEventListener(): the listener runs even after stopImmediatePropagation(). */
export const kUnstoppable = Symbol('kUnstoppable');

const ONCE_AND_UNSTOPPABLE = { once: true, [kUnstoppable]: true };

export function requireAbortSignal(signal: unknown, name: string): asserts signal is AbortSignal {
  if (signal === undefined) throw ERR_INVALID_ARG_TYPE(name, 'AbortSignal', signal);
  checkAbortSignal(signal, name);
}

export function abortErrorOf(signal: AbortSignal): AbortError {
  return new AbortError(undefined, { cause: signal.reason });
}

/** Calls `listener` once when the signal aborts, or in a microtask if it has. */
export function addAbortListener(signal: AbortSignal, listener: (event: Event) => void): Disposable {
  requireAbortSignal(signal, 'signal');
  checkFunction(listener, 'listener');
  if (signal.aborted) queueMicrotask(listener);
  else signal.addEventListener('abort', listener, ONCE_AND_UNSTOPPABLE);
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}
