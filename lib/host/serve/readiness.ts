// What a loop tells its supervisor while it starts.

import { Slot, schedule } from '../../core/loop/schedule';
import { nextTick } from '../../core/loop/ticks';
import { setInterval } from '../../core/loop/timers';
import { processEvents } from '../../core/process/emitter';
import type { Server } from '../../io/net/server';
import * as native from '../../native/serve';

const SETTLED_CHECK = 250;

function disconnect(): void {
  if (!process.connected) return;
  Object.assign(process, { connected: false });
  nextTick(() => processEvents.emit('disconnect'));
}

/** For --wait-ready. As under PM2, other messages are taken and go nowhere. */
export function offerSend(): void {
  process.send = function send(message: unknown, ...rest: unknown[]): boolean {
    if (message === 'ready') native.announceReady();
    const callback = rest.at(-1);
    if (typeof callback === 'function') nextTick(callback as (error: null) => void, null);
    return true;
  };
  // Programs look at this before they send.
  Object.assign(process, { connected: true, disconnect });
}

function hasWorkBesides(servers: Iterable<Server>): boolean {
  const listeners = [...servers].map(({ _handle }) => _handle).filter((listener) => listener?.hasRef());
  for (const listener of listeners) listener?.unref();
  const hasWork = native.hasWork() || schedule[Slot.ReferencedTimers] + schedule[Slot.ReferencedImmediates] > 0;
  for (const listener of listeners) listener?.ref();
  return hasWork;
}

/** New code that lacks one of the old code's ports is waited for, unless nothing is left that could open it. */
export function watchForSettling(servers: ReadonlySet<Server>): void {
  const timer = setInterval(() => {
    if (!native.isStarting()) {
      timer.close();
    } else if (!hasWorkBesides(servers)) {
      timer.close();
      native.announceSettled();
    }
  }, SETTLED_CHECK).unref();
}
