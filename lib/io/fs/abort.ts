import { checkAbortSignal, checkFunction } from '../../core/errors/validate';
import { abortErrorOf } from '../../core/events/abort-listener';
import { nextTick } from '../../core/loop/ticks';
import { clearInterval, setInterval } from '../../core/loop/timers';
import type { CancelFlag } from '../../native/fs';
import { type Form, type Outcome, PROMISE, SYNC, shaped } from './forms';

// Most operations are over by then, and a signal that many share collects no listeners.
const ABORT_POLL_MS = 10;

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
    nextTick(form, abortErrorOf(signal));
    return undefined;
  }

  const cancel = new Uint8Array(1);
  start((...results) => {
    clearInterval(poll);
    if (signal.aborted) form(abortErrorOf(signal));
    else form(...results);
  }, cancel);
  const poll = setInterval(() => signal.aborted && cancel.fill(1), ABORT_POLL_MS);
  return undefined;
}
