import type { CancelFlag } from '../../native/fs';
import { AbortError } from '../errors/common';
import { lazy } from '../lazy';
import { nextTick } from '../loop/ticks';
import { checkAbortSignal, checkFunction } from '../validate';
import { type Form, type Outcome, PROMISE, SYNC, shaped } from './forms';

const listeners = lazy<typeof import('../events/abort-listener')>(() => require('../events/abort-listener'));

export const abortError = (signal: AbortSignal) => new AbortError(undefined, { cause: signal.reason });

/** Runs an operation that fails if `signal` aborts before it ends. The flag tells its thread to stop early. */
export function abortable<T>(
  form: Form,
  signal: AbortSignal | undefined,
  start: (form: Form, cancel: CancelFlag) => Outcome<T>,
): Outcome<T> {
  if (signal === undefined || form === SYNC) return start(form, undefined);
  if (form === PROMISE)
    return shaped(
      form,
      (form) => abortable(form, signal, start),
      (result) => result,
    );
  checkAbortSignal(signal, 'options.signal');
  checkFunction(form, 'cb');
  if (signal.aborted) {
    nextTick(form, abortError(signal));
    return undefined;
  }

  const cancel = new Uint8Array(1);
  start((...results) => {
    subscription[Symbol.dispose]();
    if (signal.aborted) form(abortError(signal));
    else form(...results);
  }, cancel);
  const subscription = listeners().addAbortListener(signal, () => cancel.fill(1));
  return undefined;
}
