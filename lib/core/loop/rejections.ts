// Promises that were rejected with no handler. One is reported if it has none by the end of the drain.

import { type AsyncContext, currentContext, enterContext } from './context';
import { whenDrained } from './ticks';

export interface RejectionListener {
  unhandled(promise: Promise<unknown>, reason: unknown): void;
  handledLate(promise: Promise<unknown>): void;
}

const pending = new Map<Promise<unknown>, { reason: unknown; context: AsyncContext }>();
const reported = new WeakSet<Promise<unknown>>();
const handledLate: Promise<unknown>[] = [];

export function trackRejections(listener: () => RejectionListener) {
  function report(): void {
    if (pending.size + handledLate.length === 0) return;
    // Asked for first, so that the rest are reported even if a listener throws.
    whenDrained(report);
    for (let promise = handledLate.shift(); promise; promise = handledLate.shift()) listener().handledLate(promise);
    for (const [promise, { reason, context }] of [...pending]) {
      if (!pending.delete(promise)) continue;
      reported.add(promise);
      enterContext(context);
      listener().unhandled(promise, reason);
    }
  }

  return function onRejection(promise: Promise<unknown>, handled: boolean, reason: unknown): void {
    if (!handled) pending.set(promise, { reason, context: currentContext() });
    else if (reported.delete(promise)) handledLate.push(promise);
    else pending.delete(promise);
    whenDrained(report);
  };
}
